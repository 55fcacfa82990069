import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { exportPlaywright } from '@matinee/codegen';
import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { build } from 'rolldown';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { runExported } from '../export/playwright-test.ts';
import { runTest, sitDown } from '../recording/person.ts';
import { runIn, scratchFolder } from '../support/cli.ts';
import { appsInstalled, servePages } from './serve.js';

const isInstalled =
  appsInstalled && existsSync(join(import.meta.dirname, 'node_modules/codemirror'));
if (!isInstalled) {
  const reason = 'The editors are not installed. Run: npm ci --ignore-scripts --prefix e2e/apps';
  if (process.env.MATINEE_TEST_REQUIRE_PROGRAMS === '1') throw new Error(reason);
  console.warn(`Skipping their tests. ${reason}`);
}

const engine = process.env.MATINEE_TEST_EDITOR_ENGINE ?? 'chromium';
const inputs = {
  monaco: { role: 'textbox' },
  'monaco-textarea': { role: 'textbox' },
  ace: { role: 'textbox' },
  'codemirror-5': { label: 'Code' },
  'codemirror-6': { role: 'textbox' },
};
const code = 'if (a) {\n\tsay("hi", [1]);\n      odd(\n}\n';
// More lines than an editor draws.
const long = Array.from({ length: 300 }, (_, line) => `  row(${line}, {`).join('\n');
const holds = (text: string) => ({
  type: 'assertScript',
  script: `text() === ${JSON.stringify(text)}`,
});
const fill = (value: string, target: unknown = '#editor') => ({ type: 'fill', target, value });

describe.skipIf(!isInstalled)('code editors', () => {
  let pages: Awaited<ReturnType<typeof servePages>>;
  let bundle: Awaited<ReturnType<typeof serveSite>>;
  let folder: ReturnType<typeof scratchFolder>;
  let run: Awaited<ReturnType<typeof runIn>>;

  function testsOf(make: string, input: unknown) {
    const open = (more = '') => [
      { type: 'goto', url: `/editors/index.html?make=${make}&bundle=${bundle.url}/${more}` },
      { type: 'assertTitle', value: 'Ready', timeoutMs: 60_000 },
    ];
    const failing = { allowFail: true, timeoutMs: 1000 };
    return {
      name: make,
      baseUrl: pages.url,
      steps: [
        ...open(),
        fill(long, input),
        holds(long),
        { type: 'click', target: 'Save' },
        fill(''),
        holds(''),
        fill(code),
        holds(code),
        { type: 'click', target: 'Save' },
        { type: 'type', target: '#editor', value: 'f(1)' },
        { type: 'type', value: ' + {\n\t2: [\n' },
        holds(`${code}f(1) + {\n\t2: [\n`),
        { type: 'type', value: 'g(', name: 'unclosed', ...failing },
        ...open('&readOnly'),
        { ...fill('new'), name: 'read-only', ...failing },
      ],
    };
  }

  beforeAll(async () => {
    const { output } = await build({
      input: join(import.meta.dirname, 'pages/editors/codemirror-6.js'),
      output: { format: 'iife', name: 'codeMirror6' },
      write: false,
    });
    pages = await servePages();
    bundle = await serveSite({
      '/': (_request, response) =>
        response.setHeader('content-type', 'text/javascript').end(output[0].code),
    });
    folder = scratchFolder(
      Object.fromEntries(
        Object.entries(inputs).map(([make, input]) => [`${make}.test.json`, testsOf(make, input)]),
      ),
    );
    run = await runIn(folder, ['.', '--no-video', '--workers', '2', '--engine', engine]);
  }, 240_000);
  afterAll(() => {
    pages?.close();
    bundle?.close();
    folder?.remove();
  });

  test.each(Object.keys(inputs))('%s holds exactly what it is given, or the step fails', (make) => {
    const { error, resultData } = run.named(make);
    const errorOf = (name: string) =>
      resultData.extras.steps.find((step) => step.name === name).error;
    expect(error).toBeUndefined();
    expect(errorOf('unclosed')).toMatch(/g\(\).*Use fill/);
    expect(errorOf('read-only')).toContain('const old');
  });

  test.runIf(process.env.MATINEE_TEST_EXPORT)(
    'exported code does the same',
    async () => {
      const files = Object.entries(inputs).map(([make, input]) => [
        make,
        exportPlaywright({ test: testsOf(make, input) as never, subflows: {} }),
      ]);
      const { outcomes, annotations } = await runExported(Object.fromEntries(files), {});
      for (const make of Object.keys(inputs)) {
        expect(outcomes[make]).toEqual({ verdict: 'passed' });
        expect(annotations[make]!.filter((text) => text.includes('allowFail'))).toEqual([
          expect.stringContaining('g()'),
          expect.stringContaining('const old'),
        ]);
      }
    },
    600_000,
  );

  test.each(['ace', 'codemirror-6'])(
    'a recording that relies on closed brackets replays in %s',
    async (make) => {
      const browsers = new Browsers();
      onTestFinished(() => browsers.close());
      const startUrl = `${pages.url}/editors/index.html?make=${make}&bundle=${bundle.url}/`;
      await using person = await sitDown(browsers, { startUrl });
      await person.click({ css: '.ace_scroller, .cm-content' });
      await person.key('Control+a');
      await person.key('Backspace');
      await person.type('f(a, [1');
      const recording = await person.test();
      recording.steps.push(holds('f(a, [1])'));
      expect((await runTest(browsers, recording)).error).toBeUndefined();
    },
  );
});

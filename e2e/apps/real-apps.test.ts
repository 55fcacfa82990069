import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { exportPlaywright } from '@matinee/codegen';
import { Browsers } from '@matinee/drivers';
import { formatTest, parseTestText } from '@matinee/steps/text';
import { afterAll, describe, expect, test } from 'vitest';
import { runExported } from '../export/playwright-test.ts';
import { runTest, sitDown } from '../recording/person.ts';
import { checkout, runIn, scratchFolder } from '../support/cli.ts';
import { flows } from './flows.ts';
import { appsInstalled, pagesPort, serveNodeRed, servePages } from './serve.js';

if (!appsInstalled) {
  const reason = 'The real apps are not installed. Run: npm ci --ignore-scripts --prefix e2e/apps';
  if (process.env.MATINEE_TEST_REQUIRE_PROGRAMS === '1') throw new Error(reason);
  console.warn(`Skipping their tests. ${reason}`);
}

const browsers = new Browsers();
afterAll(() => browsers.close());

/** Node-RED keeps what is deployed, so each use gets a new one. */
async function serve(app: string) {
  const server = await (app === 'node-red' ? serveNodeRed() : servePages());
  return { url: server.url, [Symbol.asyncDispose]: async () => server.close() };
}

async function record(app: string) {
  const { name, path, use } = flows[app];
  await using server = await serve(app);
  await using person = await sitDown(browsers, { startUrl: server.url + path });
  await use(person);
  return { ...(await person.test()), name };
}

// `describe.for` drops a chained `skipIf`. The regression suite replays the other two apps.
describe.for(['quill', 'shoelace'])('%s', { skip: !appsInstalled }, (app) => {
  const folder = join(checkout, 'examples', app);

  test('a new recording replays', async () => {
    const recording = await record(app);
    await using fresh = await serve(app);
    const result = await runTest(browsers, { ...recording, baseUrl: fresh.url });
    expect([result.status, result.error]).toEqual(['passed', undefined]);

    if (!process.env.MATINEE_TEST_WRITE_EXAMPLES) return;
    const baseUrl = `http://127.0.0.1:${pagesPort}`;
    writeFileSync(join(folder, 'recorded.test.yaml'), formatTest({ ...recording, baseUrl }));
  });

  test('its example passes', async () => {
    await using server = await serve(app);
    using scratch = scratchFolder();
    const { results } = await runIn(scratch, [folder, '--base-url', server.url, '--no-video']);
    expect(results.map(({ status, error }) => [status, error])).toEqual([['passed', undefined]]);
  });
});

test.skipIf(!appsInstalled)(
  'the examples, and new recordings of the other apps, pass as Playwright code',
  async () => {
    await using pages = await serve('pages');
    await using nodeRed = await serve('node-red');
    const files = {};
    for (const app of Object.keys(flows)) {
      const example = join(checkout, 'examples', app, 'recorded.test.yaml');
      const recording = existsSync(example)
        ? parseTestText(readFileSync(example, 'utf8'))
        : await record(app);
      const baseUrl = (app === 'node-red' ? nodeRed : pages).url;
      // Node-RED's editor takes many seconds to load on a busy machine.
      files[app] = exportPlaywright({
        test: { ...recording, baseUrl, timeoutMs: 60_000 },
        subflows: {},
      });
    }
    expect(await runExported(files, {})).toMatchObject({
      outcomes: Object.fromEntries(
        Object.values(flows).map(({ name }) => [name, { verdict: 'passed' }]),
      ),
      typeErrors: '',
    });
  },
  300_000,
);

// Redesigns real pages at random, and asks the probe and the scorer for each control again.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Browsers } from '@matinee/drivers';
import { fingerprintOf, judge, wantedBy } from '@matinee/heal';
import { StepRunner, Variables } from '@matinee/replay';
import { serveSite } from '@matinee/testing/site';
import { afterAll, expect, test } from 'vitest';
import { appsInstalled, servePages } from '../apps/serve.js';
import { checkout } from '../support/cli.ts';
import { mutate, prepare } from './mutate.js';

const browsers = new Browsers();
afterAll(() => browsers.close());

/** Of each page's controls, `test:all` takes every fourth. npm run test:healing takes all. */
const stride = process.env.MATINEE_TEST_HEALING ? 1 : 4;

const todo = (value: string) => [
  { type: 'fill', target: '#new-todo', value },
  { type: 'press', key: 'Enter' },
];

test.skipIf(!appsInstalled)(
  'controls are found again, and removed ones are not',
  async () => {
    const apps = await servePages();
    await using _apps = { [Symbol.asyncDispose]: async () => apps.close() };
    using todos = await serveSite(
      new Proxy(
        {},
        {
          get: (_pages, path: string) => (_request, response) => {
            const file = join(checkout, 'node_modules/todomvc/examples/vanillajs', path);
            if (path.endsWith('.css')) response.setHeader('content-type', 'text/css');
            response.end(readFileSync(file));
          },
        },
      ),
    );
    const open = (url: string, ...clicks: string[]) => [
      { type: 'goto', url },
      ...clicks.map((target) => ({ type: 'click', target })),
    ];
    const pages = [
      [...open(`${todos.url}/index.html`), ...['Buy milk', 'Buy bread', 'Call Ada'].flatMap(todo)],
      [
        ...open(`${apps.url}/swagger-ui/`, 'Read a book', 'Try it out'),
        { type: 'assertVisible', target: 'Execute' },
      ],
      [
        ...open(`${apps.url}/swagger-ui/2.html`, 'Expand Operations'),
        { type: 'assertVisible', target: '#library_listShelves_content .submit' },
        { type: 'assertScript', script: '$(":animated").length === 0' },
      ],
      open(`${apps.url}/quill/`),
    ];

    const counts = { cases: 0, found: 0, wrong: 0, removedWrong: 0 };
    for (const [page, opening] of pages.entries()) {
      const driver = await browsers.open({
        engine: 'chromium',
        viewport: { width: 1280, height: 720 },
      });
      const variables = new Variables({ seed: '' });
      const runner = new StepRunner(driver, { variables, timeoutMs: 60_000, readFile: undefined });
      const run = async (steps) => expect((await runner.run(steps)).error).toBeUndefined();
      const call = (code, ...given) =>
        run([
          { type: 'evaluate', script: `(${code})(...${JSON.stringify(given)}) ?? 0`, as: 'result' },
        ]);
      await run(opening);
      await call(prepare);
      const controls = Number(variables.lookup('result'));

      for (let control = 0; control < controls; control += stride) {
        await call(mutate, 0);
        const target = { css: `[data-control="${control}"]` };
        const [element] = (await driver.find(target)).visible;
        if (!element) continue;
        const sighting = await driver.recognition.sight(element, target);
        const wanted = wantedBy(
          fingerprintOf({ step: '', field: 'target', target }, sighting),
          String,
        );
        const pick = async (isRemoved: boolean) => {
          await call(mutate, 1 + page * 1000 + control, control, isRemoved);
          const judgement = judge(
            wanted,
            (await driver.recognition.healCandidates(target, [])).candidates,
          );
          if (!judgement.chosen) return undefined;
          const naming = await driver.recognition.name(judgement.chosen.candidate, target);
          const [picked] = (await driver.find(naming.target, { attribute: 'data-of' })).visible;
          return picked.attribute === String(control) ? 'found' : 'wrong';
        };
        counts.cases += 1;
        const outcome = await pick(false);
        if (outcome) counts[outcome] += 1;
        if (await pick(true)) counts.removedWrong += 1;
      }
      await driver.close();
    }

    const { cases } = counts;
    const shares = {
      found: counts.found / cases,
      wrong: counts.wrong / cases,
      removedWrong: counts.removedWrong / cases,
    };
    console.log(`${cases} controls: ${JSON.stringify(shares)}`);
    expect(shares.found).toBeGreaterThanOrEqual(0.85);
    expect(shares.wrong).toBeLessThanOrEqual(0.01);
    expect(shares.removedWrong).toBeLessThanOrEqual(0.02);
  },
  600_000,
);

import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { exportPlaywright } from '@matinee/codegen';
import { gatherScript } from '@matinee/steps';
import { parseTestText } from '@matinee/steps/text';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { casesFolder, serveCases } from '../hard-pages/server.ts';
import { runExported } from './playwright-test.ts';

const names = readdirSync(casesFolder);
const server = await serveCases();
const source = (id: string) => ({ id, test: parseTestText(readFileSync(id, 'utf8')) });
let run: Awaited<ReturnType<typeof runExported>>;

beforeAll(async () => {
  const files = {};
  for (const name of names) {
    const folder = join(casesFolder, name);
    const script = await gatherScript(source(join(folder, 'case.test.yaml')), async (path, from) =>
      source(join(dirname(from), path)),
    );
    files[name] = exportPlaywright(script, { filePath: (path) => join(folder, path) });
  }
  run = await runExported(files, { PLAYWRIGHT_TEST_BASE_URL: server.url });
}, 600_000);

afterAll(() => server.close());

test('the exported code is strict TypeScript', () => {
  expect(run.typeErrors).toBe('');
});

test.for(names)('the export of %s has the same verdict and effects', (name) => {
  const { verdict, effects } = JSON.parse(
    readFileSync(join(casesFolder, name, 'expect.json'), 'utf8'),
  );
  const outcome = run.outcomes[name];
  // With the wrong verdict, the error is what explains it.
  expect(outcome.verdict === verdict ? verdict : outcome).toBe(verdict);
  expect(server.effects(name)).toEqual(effects);
});

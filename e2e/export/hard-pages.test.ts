import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { exportPlaywright } from '@matinee/codegen';
import { gatherScript } from '@matinee/steps';
import { parseTestText } from '@matinee/steps/text';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { cases } from '../hard-pages/cases.ts';
import { serveCases } from '../hard-pages/server.ts';
import { caveatFor } from './caveats.ts';
import { runExported } from './playwright-test.ts';

// `npm run test:export` runs every case. The short form takes some from each file of them.
const { MATINEE_TEST_EXPORT: isFull, HARD_PAGES: pattern } = process.env;
const chosen = cases.filter(({ name }, index) =>
  pattern ? new RegExp(pattern).test(name) : isFull || index % 12 === 0,
);
const folder = mkdtempSync(join(tmpdir(), 'hard-pages-'));
const server = await serveCases(folder);
const source = (id: string) => ({ id, test: parseTestText(readFileSync(id, 'utf8')) });
const files: Record<string, string> = {};
let run: Awaited<ReturnType<typeof runExported>>;

beforeAll(async () => {
  for (const { name, write } of chosen) {
    const own = join(folder, name);
    write(own, server.url);
    const script = await gatherScript(source(join(own, 'case.test.yaml')), async (path, from) =>
      source(join(dirname(from), path)),
    );
    files[name] = exportPlaywright(script, { filePath: (path) => join(own, path) });
  }
  run = await runExported(
    files,
    {
      PLAYWRIGHT_TEST_BASE_URL: server.url,
      MATINEE_SECRET_BOUND: 'open-sesame-42',
      MATINEE_SECRET_OTP: 'JBSW Y3DP EHPK 3PXP',
    },
    chosen.flatMap(({ name, expected }) => (expected.verdict === 'passed' ? [] : name)),
  );
}, 3_600_000);

afterAll(() => {
  server.close();
  rmSync(folder, { recursive: true, force: true });
});

test('the exported code is strict TypeScript', () => {
  expect(run.typeErrors).toBe('');
});

test.for(chosen)('the export of $name', async ({ name, expected }, { annotate }) => {
  const { verdict, error } = run.outcomes[name]!;
  // Playwright has no verdict for a test that is broken.
  const wanted = {
    verdict: expected.verdict === 'passed' ? 'passed' : 'failed',
    effects: expected.effects ?? [],
  };
  const actual = { verdict, effects: server.effects(name) };
  const page = readFileSync(join(folder, name, 'index.html'), 'utf8');
  const caveat = caveatFor(files[name]!, { ...actual, error }, expected, page);
  const isSame = JSON.stringify(actual) === JSON.stringify(wanted);
  if (!isSame && caveat)
    await annotate(`${verdict}, where Matinee is ${expected.verdict}: ${caveat}`);
  // With the wrong outcome, the error is what explains it.
  expect(isSame || caveat ? wanted : { ...actual, error }).toEqual(wanted);
});

import { placedSteps } from '@matinee/results';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { copyOfTests, runExample, serveExample } from './example.ts';
import { appsInstalled } from './serve.js';

const rounds = Number(process.env.MATINEE_TEST_EXAMPLE_ROUNDS ?? 1);

// real-apps.test.ts says why it is skipped.
describe('the regression suite', { skip: !appsInstalled, timeout: 900_000 }, () => {
  let apps, folder;
  beforeAll(async () => {
    // Baselines depend on the machine's fonts, so the first round makes them, in a copy.
    folder = copyOfTests();
    apps = await serveExample();
  }, 120_000);
  afterAll(async () => {
    await apps?.close();
    folder?.remove();
  });

  /** Expects a pass with no heal, and gives the count of runs and each checkpoint's verdict. */
  async function run(...more: string[]) {
    const { code, output, results } = await runExample(folder, apps.url, '.', ...more);
    if (code !== 0) throw new Error(output);
    const screens = results.flatMap(placedSteps).flatMap(({ step }) => step.visual?.verdict ?? []);
    return { runs: results.length, screens };
  }

  test.for(Array.from({ length: rounds }, (_, index) => index + 1))(
    'passes in round %i',
    async (round) => {
      const verdict = round === 1 ? 'new' : 'match';
      // The setup, and 20 tests of which one has two rows.
      expect(await run()).toEqual({ runs: 22, screens: [verdict, verdict] });
    },
  );

  test('finds its screens unchanged', async () => {
    expect(await run('--tag', 'visual')).toEqual({ runs: 3, screens: ['match', 'match'] });
  });
});

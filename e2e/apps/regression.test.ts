import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { placedSteps } from '@matinee/results';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { checkout, runIn, scratchFolder, startMatinee } from '../support/cli.ts';
import { appsInstalled } from './serve.js';

const example = join(checkout, 'examples/regression');
const rounds = Number(process.env.MATINEE_TEST_EXAMPLE_ROUNDS ?? 1);

// real-apps.test.ts says why it is skipped.
describe('the regression suite', { skip: !appsInstalled, timeout: 900_000 }, () => {
  let apps, folder, url;
  beforeAll(async () => {
    // Baselines depend on the machine's fonts, so the first round makes them, in a copy.
    folder = scratchFolder();
    cpSync(join(example, 'tests'), folder.path, {
      recursive: true,
      filter: (path) => !/\.(baselines|fingerprints\.json)$/.test(path),
    });
    apps = startMatinee(['0'], { bin: join(example, 'serve.js') });
    url = await new Promise((started, failed) => {
      apps.child.stdout.on('data', () => {
        const [address] = /http:\S+(?= \(admin)/.exec(apps.output()) ?? [];
        if (address) started(address);
      });
      void apps.ended.then(({ output }) => failed(new Error(output)));
    });
  }, 120_000);
  afterAll(async () => {
    apps?.child.kill();
    await apps?.ended;
    folder?.remove();
  });

  /** Expects a pass with no heal, and gives the count of runs and each checkpoint's verdict. */
  async function run(...more: string[]) {
    const flags = ['--setup', 'shared/sign-in-to-node-red.test.yaml', '--no-heal', '--no-video'];
    const { code, output, results } = await runIn(
      folder,
      ['.', '--base-url', url, ...flags, ...more],
      { MATINEE_SECRET_PASSWORD: 'wire-it-up' },
    );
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

import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{apps,libs,services,e2e}/**/*.test.ts'],
    // Limits for a hung test on a busy machine. No test asserts how long something took.
    testTimeout: 120_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 60_000, interval: 50 } },
    // A file mostly waits for a browser or a server, so there is one more than there are cores.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // scripts/setup-tests puts programs here.
    env: {
      PATH: `${process.env.PATH}:${import.meta.dirname}/.cache/tools/bin`,
      // Each platform would otherwise start every engine of the machine, to see that it can.
      MATINEE_RUNNER_UI_ENGINES: 'chromium',
      // Tests run files that git tracks, and must leave nothing beside them.
      MATINEE_FROZEN_FINGERPRINTS: '1',
      // Where this is set, `matinee run` records no baseline.
      CI: '',
      NODE_OPTIONS: `${process.env.NODE_OPTIONS ?? ''} --require "${import.meta.dirname}/e2e/support/short-lived.cjs"`,
    },
  },
});

import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['e2e/cluster/*.cluster.ts'],
    bail: 1,
    reporters: ['verbose'],
    testTimeout: 20 * 60_000,
    expect: { poll: { timeout: 6 * 60_000, interval: 1000 } },
  },
});

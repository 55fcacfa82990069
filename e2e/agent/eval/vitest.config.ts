import { defineConfig } from 'vitest/config';
import usual from '../../../vitest.config.ts';

export default defineConfig({
  test: {
    ...usual.test,
    include: ['e2e/agent/eval/*.eval.ts'],
    testTimeout: 0,
    disableConsoleIntercept: true,
  },
});

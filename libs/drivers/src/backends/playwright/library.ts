import { createRequire } from 'node:module';
import type * as Playwright from 'playwright-core';

const require = createRequire(import.meta.url);

/** Loaded on first use. An `import` would also scan all its megabytes for names, which costs half as much again. */
export const playwright = (): typeof Playwright => require('playwright-core') as typeof Playwright;

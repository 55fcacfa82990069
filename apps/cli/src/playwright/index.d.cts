import type { Locator, Page, PageScreenshotOptions, TestInfo } from '@playwright/test';

export interface ReporterOptions {
  /** By default, the name in the package.json beside the config, else that folder's. */
  suite?: string;
  /** By default, the CI system's. */
  branch?: string;
  commit?: string;
  environment?: string;
  /** By default, the token's own. */
  namespace?: string;
  /** Splits `--shard` by past duration. It needs Playwright 1.62. */
  balance?: boolean;
  /** `false` keeps pictures, videos, traces and output off the server. */
  attachments?: boolean;
  /** How long the server may take to answer. By default, 15,000. */
  timeoutMs?: number;
}

export type ScreenOptions = Pick<PageScreenshotOptions, 'fullPage' | 'mask' | 'style'>;

/** Takes a picture, which Matinee compares with its baseline when the test has ended. */
export function checkScreen(
  target: Page | Locator,
  name: string,
  testInfo: TestInfo,
  options?: ScreenOptions,
): Promise<void>;

import type { AddressRule } from '@matinee/guard';
import type { OpenDriver } from '@matinee/replay';
import type { Browser } from 'playwright-core';
import { launchChromium } from './engines.ts';
import { openPlaywrightDriver } from './playwright/driver.ts';

/** Shares one browser between runs, gives each its own context, and starts it again if it dies. */
export class Browsers {
  private running?: Promise<Browser>;
  private isClosed = false;

  constructor(private readonly options: { headed?: boolean; addressRule?: AddressRule } = {}) {}

  readonly open: OpenDriver = async (options) => {
    const { addressRule } = this.options;
    const browser = await this.browser(options.engine);
    try {
      return await openPlaywrightDriver(browser, options, addressRule);
    } catch (error) {
      if (browser.isConnected()) throw error;
      return openPlaywrightDriver(await this.browser(options.engine), options, addressRule);
    }
  };

  /** Starts an engine ahead of its first run. That run reports a failure to start. */
  async warm(engine: string): Promise<void> {
    await this.browser(engine).catch(() => {});
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.running?.then((browser) => browser.close()).catch(() => {});
  }

  private async browser(engine: string): Promise<Browser> {
    if (engine !== 'chromium') throw new Error(`The engine "${engine}" is not available here`);
    if (this.isClosed) throw new Error('The browser is shutting down');
    const forget = (): void => {
      this.running = undefined;
    };
    this.running ??= launchChromium(this.options.headed ?? false).then(
      (browser) => browser.once('disconnected', forget),
      (error: unknown) => {
        forget();
        throw error;
      },
    );
    return this.running;
  }
}

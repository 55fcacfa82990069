import type { AddressRule } from '@matinee/guard';
import type { DriverOptions } from '@matinee/replay';
import type { StorageState } from '@matinee/steps';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import { Egress } from '../egress/egress.ts';
import { causeOf } from './errors.ts';

/** Makes every browser context of one run, and owns their way out to the network. */
export class Contexts {
  private readonly opened: Promise<BrowserContext>[] = [];
  private isClosed = false;

  private constructor(
    private readonly browser: Browser,
    private readonly options: DriverOptions,
    readonly egress: Egress,
  ) {}

  static async start(
    browser: Browser,
    options: DriverOptions,
    addressRule?: AddressRule,
  ): Promise<Contexts> {
    return new Contexts(browser, options, await Egress.open(addressRule, options.http?.proxy));
  }

  open(storageState?: StorageState): Promise<BrowserContext> {
    if (this.isClosed) throw new Error('The browser was closed');
    const { viewport, http, networkRules = [] } = this.options;
    const context = this.browser.newContext({
      viewport,
      storageState: storageState as BrowserContextOptions['storageState'],
      proxy: this.egress.proxy,
      ignoreHTTPSErrors: http?.ignoreTlsErrors,
      // What a service worker fetches would get past the rules.
      serviceWorkers: networkRules.length > 0 ? 'block' : 'allow',
    });
    this.opened.push(context);
    return context;
  }

  /** Says why a request failed. The browser knows only that its proxy gave up. */
  explain(error: unknown): string {
    return this.egress.explain(causeOf(error));
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.opened.map(async (context) => (await context).close()));
    await this.egress.close();
  }
}

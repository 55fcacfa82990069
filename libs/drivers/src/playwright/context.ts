import type { AddressRule } from '@matinee/guard';
import type { DriverOptions } from '@matinee/replay';
import type { StorageState } from '@matinee/steps';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright-core';
import { Egress } from '../egress/egress.ts';
import { Relay } from '../relay/relay.ts';
import { causeOf } from '../web/errors.ts';
import { emulateIn, emulationOptions } from './emulation.ts';

/** Makes every browser context of one run, and owns their way out to the network. */
export class Contexts {
  private readonly opened: Promise<BrowserContext>[] = [];
  private isClosed = false;

  private constructor(
    private readonly browser: Browser,
    private readonly options: DriverOptions,
    readonly egress: Egress,
    private readonly relay: Relay | undefined,
  ) {}

  static async start(
    browser: Browser,
    options: DriverOptions,
    addressRule?: AddressRule,
  ): Promise<Contexts> {
    const egress = await Egress.open(addressRule, options.http?.proxy);
    try {
      return new Contexts(browser, options, egress, await Relay.open(options.http, egress));
    } catch (error) {
      await egress.close();
      throw error;
    }
  }

  open(storageState?: StorageState): Promise<BrowserContext> {
    if (this.isClosed) throw new Error('The browser was closed');
    const { viewport, emulation, http, networkRules = [] } = this.options;
    const context = this.browser.newContext({
      viewport,
      ...emulationOptions(emulation),
      storageState: storageState as BrowserContextOptions['storageState'],
      proxy: (this.relay ?? this.egress).proxy,
      ignoreHTTPSErrors: this.relay?.tls !== undefined || http?.ignoreTlsErrors,
      // A browser with a window lets any page do this.
      permissions: ['clipboard-write'],
      // What a service worker fetches would get past the rules.
      serviceWorkers: networkRules.length > 0 ? 'block' : 'allow',
    });
    this.opened.push(context);
    return context.then((made) => emulateIn(made, emulation).then(() => made));
  }

  /** Says why a request failed. The browser knows only that its proxy gave up. */
  explain(error: unknown, url: string): string {
    const cause = this.egress.explain(causeOf(error).replace(/ at \S+$/, ''), url);
    return this.relay?.explain(cause, url) ?? cause;
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(this.opened.map(async (context) => (await context).close()));
    await Promise.all([this.relay?.close(), this.egress.close()]);
  }
}

import type { DriverOptions } from '@matinee/replay';
import type { StorageState } from '@matinee/steps';
import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import type { ProxyChain } from '../../network/proxy-chain.ts';
import { emulateIn, emulationOptions } from './emulation.ts';

/** Makes every browser context of one run, and owns their proxies. */
export class Contexts {
  private readonly opened: Promise<BrowserContext>[] = [];
  private isClosed = false;

  constructor(
    protected readonly browser: Browser,
    protected readonly options: DriverOptions,
    readonly proxies: ProxyChain,
  ) {}

  open(storageState?: StorageState): Promise<BrowserContext> {
    if (this.isClosed) throw new Error('The browser was closed');
    const { viewport, emulation, networkRules = [] } = this.options;
    const isChromium = this.browser.browserType().name() === 'chromium';
    const { server, bypass } = this.proxies.proxy;
    const context = this.create({
      viewport,
      ...emulationOptions(emulation),
      storageState: storageState as BrowserContextOptions['storageState'],
      proxy: isChromium ? { server, bypass } : { server },
      ignoreHTTPSErrors: this.proxies.ignoresTlsErrors,
      // A browser with a window lets any page do this.
      permissions: isChromium ? ['clipboard-write'] : [],
      // What a service worker fetches would get past the rules.
      serviceWorkers: networkRules.length > 0 ? 'block' : 'allow',
    });
    this.opened.push(context);
    return context.then((made) => emulateIn(made, emulation).then(() => made));
  }

  newPage(context: BrowserContext): Promise<Page> {
    return context.newPage();
  }

  /** Whether it was made for an earlier run, and so lacks the local storage of this one's sign-in. */
  isReused(_context: BrowserContext): boolean {
    return false;
  }

  async close(_keepFor?: string): Promise<void> {
    await this.closeContexts();
    await this.proxies.close();
  }

  protected async closeContexts(except?: BrowserContext): Promise<void> {
    this.isClosed = true;
    await Promise.allSettled(
      this.opened.map(async (opening) => {
        const context = await opening;
        if (context !== except) await this.dispose(context);
      }),
    );
  }

  protected create(options: BrowserContextOptions): Promise<BrowserContext> {
    return this.browser.newContext(options);
  }

  protected dispose(context: BrowserContext): Promise<void> {
    return context.close();
  }
}

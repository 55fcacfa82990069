// A browser that something else started, and that we only attach to.
import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright-core';
import { ignore } from '../../../base/errors.ts';
import { Contexts } from '../context.ts';
import { sendRequestsThrough } from '../internals.ts';

export const lacksFor = (capability: string): Error =>
  new Error(`This run needs the capability "${capability}", which the attached browser lacks`);

/** For a browser on another machine, which can't reach the proxies on our loopback. */
export class RemoteContexts extends Contexts {
  protected override async create({
    proxy,
    ...options
  }: BrowserContextOptions): Promise<BrowserContext> {
    if (!this.proxies.isPlain) throw lacksFor('http settings');
    const context = await this.make(options);
    // A `request` step leaves from this machine, where the address rule does hold.
    sendRequestsThrough(context, proxy);
    return context;
  }

  protected make(options: BrowserContextOptions): Promise<BrowserContext> {
    return this.browser.newContext(options);
  }
}

/** Leaves one blank page, and no cookie, storage or cache. */
async function wipe(context: BrowserContext, origins: Set<string>): Promise<void> {
  const [page, ...others] = context.pages();
  if (!page) throw new Error('The attached browser has no page');
  await Promise.all(others.map((other) => other.close()));
  const cdp = await context.newCDPSession(page);
  const { entries } = await cdp.send('Page.getNavigationHistory');
  for (const { url } of entries) if (/^https?:/.test(url)) origins.add(new URL(url).origin);
  // A tab's sessionStorage is reached only from a page of its origin.
  await context.unrouteAll({ behavior: 'ignoreErrors' });
  await cdp.send('Storage.clearDataForOrigin', { origin: '*', storageTypes: 'all' });
  await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  for (const origin of origins) {
    await page.goto(origin);
    await page.evaluate('sessionStorage.clear(), (name = "")');
    await cdp.send('Storage.clearDataForOrigin', { origin, storageTypes: 'all' });
  }
  await page.goto('about:blank');
  await page.unrouteAll();
  origins.clear();
  await Promise.all([
    cdp.send('Network.clearBrowserCookies'),
    cdp.send('Network.clearBrowserCache'),
    cdp.send('Page.resetNavigationHistory'),
  ]);
  await cdp.detach();
}

/** For a browser that has no contexts, as a phone's WebView. A run has its one page, wiped before and after. */
export class SingleContext extends RemoteContexts {
  private isTaken = false;
  private readonly origins = new Set<string>();

  override async newPage(context: BrowserContext): Promise<Page> {
    const page = context.pages()[0] ?? (await context.newPage());
    await page.setViewportSize(this.options.viewport);
    return page;
  }

  protected override async make({ storageState }: BrowserContextOptions): Promise<BrowserContext> {
    const [context] = this.browser.contexts();
    if (this.isTaken || !context) throw lacksFor('users');
    if (this.options.emulation) throw lacksFor('emulation');
    this.isTaken = true;
    await wipe(context, this.origins);
    context.on('request', (request) => {
      if (request.isNavigationRequest()) this.origins.add(new URL(request.url()).origin);
    });
    if (storageState) await this.signIn(context);
    return context;
  }

  protected override async dispose(context: BrowserContext): Promise<void> {
    await wipe(context, this.origins).catch(ignore);
  }

  /** Playwright would open a page of its own to write the storage, and here it can't. */
  private async signIn(context: BrowserContext): Promise<void> {
    const { cookies = [], origins = [] } = this.options.storageState ?? {};
    if (origins.some(({ indexedDB }) => indexedDB?.length)) throw lacksFor('sign-ins in IndexedDB');
    await context.addCookies(cookies);
    const page = await this.newPage(context);
    await page.route('**/*', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
    for (const { origin, localStorage } of origins.filter((each) =>
      /^https?:\/\//.test(each.origin),
    )) {
      await page.goto(origin);
      await page.evaluate(
        `${JSON.stringify(localStorage)}.forEach(({ name, value }) => localStorage.setItem(name, value))`,
      );
    }
    await page.goto('about:blank');
    await page.unrouteAll();
  }
}

export async function hasContexts(browser: Browser): Promise<boolean> {
  const context = await browser.newContext().catch(ignore);
  await context?.close();
  return context !== undefined;
}

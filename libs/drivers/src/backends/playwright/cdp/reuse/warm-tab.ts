import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page } from 'playwright-core';
import type { ProxyChain } from '../../../../network/proxy-chain.ts';
import { isInputHeld, userContextOf } from '../../internals.ts';
import { withDirectSend } from '../direct-send.ts';
import { worldName } from '../world.ts';
import { Additions } from './additions.ts';

const workerStopTries = 20;
/** Each SVG picture is a document, and slows every task of the process until it is collected. */
const maxDocuments = 300;

/** What the browser as a whole knows of its contexts. */
export interface BrowserState {
  cdp: CDPSession;
  spoilt: Set<string | undefined>;
}

/**
 * A context with one tab, which serves one run after another. Its process keeps the code that it has
 * compiled, which is found by its text, and nothing else.
 */
export class WarmTab {
  runs = 0;
  private readonly additions: Additions;

  private constructor(
    private readonly browser: BrowserState,
    readonly context: BrowserContext,
    readonly page: Page,
    readonly proxies: ProxyChain,
    private readonly cdp: CDPSession,
  ) {
    this.additions = new Additions(context, page);
  }

  static async openIn(
    context: BrowserContext,
    proxies: ProxyChain,
    browser: BrowserState,
  ): Promise<WarmTab> {
    const page = await context.newPage();
    const cdp = withDirectSend(await context.newCDPSession(page));
    return new WarmTab(browser, context, page, proxies, cdp);
  }

  /** Makes it as a new one is. Rejects if it can't be sure of that. Call it with the proxies paused. */
  async wipe(): Promise<void> {
    const { cdp, page } = this;
    if (isInputHeld(page)) throw new Error('A key or a button is still down');
    await Promise.all([this.additions.remove(), this.leaveDocument()]);
    await page.goto('about:blank', { waitUntil: 'commit' });
    await this.stopWorkers();
    await Promise.all([
      // An origin that isn't one stands for all of them, in every partition. Cookies are among the types.
      cdp.send('Storage.clearDataForOrigin', { origin: '*', storageTypes: 'all' }),
      cdp.send('Network.clearBrowserCache'),
      cdp.send('Emulation.setScriptExecutionDisabled', { value: false }),
      cdp.send('Runtime.evaluate', { expression: 'window.name = ""' }),
    ]);
    const browserContextId = userContextOf(this.context);
    const [{ cookies }, { documents }] = await Promise.all([
      this.browser.cdp.send('Storage.getCookies', { browserContextId }),
      cdp.send('Memory.getDOMCounters'),
      // Refused until the browser too has taken the blank page in, which its answer above shows.
      cdp.send('Page.resetNavigationHistory'),
    ]);
    if (documents > maxDocuments) throw new Error('A new process would be faster');
    if (cookies.length > 0 || this.browser.spoilt.has(browserContextId))
      throw new Error('The context holds what no wipe removes');
  }

  async close(): Promise<void> {
    this.browser.spoilt.delete(userContextOf(this.context));
    await Promise.allSettled([this.context.close(), this.proxies.close()]);
  }

  /** So that no script of the app runs while it is left, and writes behind the wipe. */
  private async leaveDocument(): Promise<void> {
    // Those run in other processes, which may leave later than this one.
    if ((await this.targets()).filter(({ type }) => /^(page|iframe)$/.test(type)).length > 1)
      throw new Error('Another tab or an isolated frame is open');
    await Promise.all([
      this.cdp.send('Emulation.setScriptExecutionDisabled', { value: true }),
      // Its `pagehide` listeners would run all the same, and this removes them.
      this.emptyDocument(),
    ]);
  }

  /** A service worker outlives its page, and could fill a store again that has been emptied. */
  private async stopWorkers(): Promise<void> {
    for (let tries = 0; tries < workerStopTries; tries++) {
      const workers = (await this.targets()).filter(({ type }) => type !== 'page');
      if (workers.length === 0) return;
      await Promise.allSettled([
        this.cdp.send('Storage.clearDataForOrigin', {
          origin: '*',
          storageTypes: 'service_workers',
        }),
        ...workers.map(({ targetId }) => this.browser.cdp.send('Target.closeTarget', { targetId })),
      ]);
      await sleep(tries);
    }
    throw new Error('A worker is still running');
  }

  private async targets(): Promise<{ type: string; targetId: string }[]> {
    const { targetInfos } = await this.browser.cdp.send('Target.getTargets');
    const ownId = userContextOf(this.context);
    return targetInfos.filter(({ browserContextId }) => browserContextId === ownId);
  }

  /** In an isolated world, as the page may have replaced what this calls. */
  private async emptyDocument(): Promise<void> {
    const { cdp } = this;
    const { targetInfo } = await cdp.send('Target.getTargetInfo');
    const { executionContextId: contextId } = await cdp.send('Page.createIsolatedWorld', {
      frameId: targetInfo.targetId,
      worldName,
    });
    const { exceptionDetails } = await cdp.send('Runtime.evaluate', {
      contextId,
      expression: 'void document.open()',
    });
    if (exceptionDetails) throw new Error(exceptionDetails.text);
  }
}

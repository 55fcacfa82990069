import { setTimeout as sleep } from 'node:timers/promises';
import { coverSource } from '@matinee/probe';
import type { Cover } from '@matinee/replay';
import type { CDPSession, Frame, Page } from 'playwright-core';
import { ignore } from './errors.ts';
import type { Session } from './session.ts';

const worldName = 'matinee-cover';
const readyMs = 3000;
/** From the page's paint to the frame that shows it. */
const displayMs = 100;

/** Resolves once the page's current task has ended and it has painted, if it is in view. */
async function nextPaint(cdp: CDPSession): Promise<void> {
  const { frameTree } = await cdp.send('Page.getFrameTree');
  const world = await cdp.send('Page.createIsolatedWorld', {
    frameId: frameTree.frame.id,
    worldName,
  });
  await cdp.send('Runtime.evaluate', {
    contextId: world.executionContextId,
    awaitPromise: true,
    expression: `new Promise((done) => setTimeout(() => {
      requestAnimationFrame(() => requestAnimationFrame(done));
      setTimeout(done, 250);
    }))`,
  });
}

/** Covers one tab, and knows when its pictures can't be trusted. */
class TabCover {
  private readonly attached = new WeakSet<Page | Frame>();
  private readonly doubts = new Set<Promise<unknown>>();
  private safeFrom = 0;

  constructor(
    private readonly page: Page,
    private readonly source: string,
  ) {
    page.on('framenavigated', (frame) => this.cover(frame));
    for (const frame of page.frames()) this.cover(frame);
  }

  get settled(): Promise<unknown> {
    return Promise.all(this.doubts);
  }

  async ready(): Promise<void> {
    await Promise.race([this.settled, sleep(readyMs, undefined, { ref: false })]);
    if (this.safeFrom >= Date.now()) await sleep(this.safeFrom - Date.now() + 2);
  }

  heldAt(time: number): boolean {
    return this.doubts.size === 0 && time > this.safeFrom;
  }

  private doubtDuring(work: Promise<unknown>): void {
    const doubt: Promise<unknown> = work.catch(ignore).then(() => this.doubts.delete(doubt));
    this.doubts.add(doubt);
  }

  private async repaint(cdp: CDPSession): Promise<void> {
    await nextPaint(cdp).catch(ignore);
    this.safeFrom = Date.now() + displayMs;
  }

  private cover(frame: Frame): void {
    const target = frame.parentFrame() ? frame : this.page;
    if (this.attached.has(target)) return;
    this.attached.add(target);
    this.doubtDuring(this.install(target));
  }

  private async install(target: Page | Frame): Promise<void> {
    // A frame in its parent's process has no session, and gets the script from its parent's.
    const cdp = await this.page.context().newCDPSession(target).catch(ignore);
    if (!cdp) return void this.attached.delete(target);
    cdp.on('close', () => this.attached.delete(target));
    // While a pop-up is being attached, its opener is paused in mid-task, and painted as it is.
    cdp.on('Page.windowOpen', () => this.doubtDuring(this.repaint(cdp)));
    const script = { source: this.source, worldName, runImmediately: true };
    await Promise.all([
      cdp.send('Page.enable'),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', script),
    ]);
    const isEmpty = this.page.url() === 'about:blank' && !(await this.page.opener());
    if (!isEmpty) await this.repaint(cdp);
  }
}

/**
 * The script runs in a world of its own, where the page can't read the values that it looks for.
 * A new tab, or a frame in another process, starts without it, and is not pictured until it has it.
 */
export function coverOf(session: Session): Cover {
  const covers = new WeakMap<Page, TabCover>();
  let isStarted = false;
  return {
    start(values, patterns) {
      isStarted = true;
      const wanted = [values, patterns.map(({ source, flags }) => [source, flags])];
      const source = `${coverSource};coverSecrets(...${JSON.stringify(wanted)})`;
      const cover = (page: Page): TabCover => {
        const tabCover = new TabCover(page, source);
        covers.set(page, tabCover);
        return tabCover;
      };
      return session.forEachUser(async ({ context }) => {
        context.on('page', cover);
        await Promise.all(context.pages().map((page) => cover(page).settled));
      });
    },
    ready: async () => covers.get(session.tab.page)?.ready(),
    heldAt: (time) => covers.get(session.tab.page)?.heldAt(time) ?? !isStarted,
  };
}

import type { Cover } from '@matinee/replay';
import type { CDPSession, Frame, Page } from 'playwright-core';
import { ignore } from '../../../base/errors.ts';
import { coverScript, CoverReadiness, nextPaintExpression } from '../../../web/cover.ts';
import type { Session } from '../session.ts';

const worldName = 'matinee-cover';

async function nextPaint(cdp: CDPSession): Promise<void> {
  const { frameTree } = await cdp.send('Page.getFrameTree');
  const world = await cdp.send('Page.createIsolatedWorld', {
    frameId: frameTree.frame.id,
    worldName,
  });
  await cdp.send('Runtime.evaluate', {
    contextId: world.executionContextId,
    awaitPromise: true,
    expression: nextPaintExpression,
  });
}

/** Covers one tab, and knows when its pictures can't be trusted. */
class TabCover extends CoverReadiness {
  private readonly attached = new WeakSet<Page | Frame>();

  constructor(
    private readonly page: Page,
    private readonly source: string,
  ) {
    super();
    page.on('framenavigated', (frame) => this.cover(frame));
    for (const frame of page.frames()) this.cover(frame);
  }

  private async repaint(cdp: CDPSession): Promise<void> {
    await nextPaint(cdp).catch(ignore);
    this.painted();
  }

  private cover(frame: Frame): void {
    const target = frame.parentFrame() ? frame : this.page;
    if (this.attached.has(target)) return;
    this.attached.add(target);
    this.during(this.install(target));
  }

  private async install(target: Page | Frame): Promise<void> {
    // A frame in its parent's process has no session, and gets the script from its parent's.
    const cdp = await this.page.context().newCDPSession(target).catch(ignore);
    if (!cdp) return void this.attached.delete(target);
    cdp.on('close', () => this.attached.delete(target));
    // While a pop-up is being attached, its opener is paused in mid-task, and painted as it is.
    cdp.on('Page.windowOpen', () => this.during(this.repaint(cdp)));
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
      const source = coverScript(values, patterns);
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

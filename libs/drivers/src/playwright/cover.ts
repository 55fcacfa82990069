import { setTimeout as sleep } from 'node:timers/promises';
import { coverSource } from '@matinee/probe';
import type { Cover } from '@matinee/replay';
import type { Frame, Page } from 'playwright-core';
import { ignore } from './errors.ts';
import type { Session } from './session.ts';

const readyMs = 2000;
/** From covering to the first paint that is sure to show it. */
const paintMs = 100;

/**
 * The script runs in a world of its own, where the page can't read the values that it looks for.
 * A new tab, or a frame in another process, starts without it, and is not pictured until it has it.
 */
export function coverOf(session: Session): Cover {
  const installing = new Map<Promise<unknown>, Page>();
  const attached = new WeakSet<Page | Frame>();
  const safeFrom = new WeakMap<Page, number>();
  const pendingHere = (): Promise<unknown>[] =>
    [...installing].filter(([, page]) => page === session.tab.page).map(([work]) => work);

  async function install(page: Page, target: Page | Frame, source: string): Promise<void> {
    // A frame in its parent's process has no session, and gets the script from its parent's.
    const cdp = await page.context().newCDPSession(target).catch(ignore);
    if (!cdp) return void attached.delete(target);
    cdp.on('close', () => attached.delete(target));
    const script = { source, worldName: 'matinee-cover', runImmediately: true };
    const isEmpty = target === page && page.url() === 'about:blank' && !(await page.opener());
    await Promise.all([
      cdp.send('Page.enable'),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', script),
    ]).catch(ignore);
    if (!isEmpty) safeFrom.set(page, Date.now() + paintMs);
  }

  function cover(page: Page, target: Page | Frame, source: string): void {
    if (attached.has(target)) return;
    attached.add(target);
    const work = install(page, target, source).finally(() => installing.delete(work));
    installing.set(work, page);
  }

  function follow(page: Page, source: string): void {
    const onFrame = (frame: Frame): void => cover(page, frame.parentFrame() ? frame : page, source);
    page.on('framenavigated', onFrame);
    for (const frame of page.frames()) onFrame(frame);
  }

  return {
    start(values, patterns) {
      const wanted = [values, patterns.map(({ source, flags }) => [source, flags])];
      const source = `${coverSource};coverSecrets(...${JSON.stringify(wanted)})`;
      return session.forEachUser(async ({ context }) => {
        context.on('page', (page) => follow(page, source));
        for (const page of context.pages()) follow(page, source);
        await Promise.all(
          [...installing].filter(([, page]) => page.context() === context).map(([work]) => work),
        );
      });
    },
    async ready() {
      if (pendingHere().length > 0)
        await Promise.race([Promise.all(pendingHere()), sleep(readyMs, undefined, { ref: false })]);
      const leftMs = (safeFrom.get(session.tab.page) ?? 0) - Date.now();
      if (leftMs >= 0) await sleep(leftMs + 2);
    },
    heldAt: (time) => pendingHere().length === 0 && time > (safeFrom.get(session.tab.page) ?? 0),
  };
}

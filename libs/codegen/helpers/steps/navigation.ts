import type { Page, Response } from '@playwright/test';
import { checkStatus } from '../../../replay/src/steps/navigation.ts';
import { run } from '../run.ts';
import { step, type Timed, timeLeft } from '../step.ts';

type Expected = Timed & { status?: number };
type Going = (options: Timed & { waitUntil: 'domcontentloaded' }) => Promise<Response | null>;

/** Waits for open writes first, and fails on an error status. */
function navigate(
  page: Page,
  type: string,
  title: string,
  options: Expected,
  go: Going,
): Promise<void> {
  return step(page, { type, title, ...options }, async (context) => {
    await context.settling.finishWrites(context);
    await context.beforeInput();
    const from = page.url();
    // Playwright goes on waiting when the question whether to leave is answered with no.
    const staying = new Promise<'stayed'>((done) => (run.onStay = () => done('stayed')));
    const going = go({ ...timeLeft(context), waitUntil: 'domcontentloaded' });
    const response = await Promise.race([staying, going]);
    if (response === 'stayed') return;
    if (!response && /back|forward/.test(type) && [from, 'about:blank'].includes(page.url()))
      throw new Error(`There is no page to go ${type} to`);
    checkStatus(page.url(), response?.status(), options.status);
    // An image or a script may never arrive.
    await page.waitForLoadState('load', { timeout: 3000 }).catch(() => {});
  });
}

export function goto(page: Page, url: string, options: Expected = {}): Promise<void> {
  return navigate(page, 'goto', 'Open a page', options, (waiting) => {
    run.trafficLog.sites.add(url);
    return page.goto(url, waiting);
  });
}

export function reload(page: Page, options: Expected = {}): Promise<void> {
  return navigate(page, 'reload', 'Reload', options, (waiting) => page.reload(waiting));
}

export function goBack(page: Page, options: Expected = {}): Promise<void> {
  return navigate(page, 'back', 'Go back', options, (waiting) => page.goBack(waiting));
}

export function goForward(page: Page, options: Expected = {}): Promise<void> {
  return navigate(page, 'forward', 'Go forward', options, (waiting) => page.goForward(waiting));
}

/** Waits until all that the test has set off has ended and been drawn. */
export function waitUntilSettled(page: Page, options: Timed = {}): Promise<void> {
  const fields = { type: 'wait', title: 'Wait until the page has settled', ...options };
  return step(page, fields, (context) => context.settling.settle(context));
}

/** Comes before a check of Playwright's own, which would pass on what the page is about to change. */
export function settled(page: Page): Promise<void> {
  return waitUntilSettled(page);
}

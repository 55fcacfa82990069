import { AppFault, type Arrival, type Navigation } from '@matinee/replay';
import type { Page, Request, Response } from 'playwright-core';
import { causeOf, ignore } from '../../base/errors.ts';
import { loadMs, locationOf } from '../../web/navigation.ts';
import { playwright } from './library.ts';
import type { Session } from './session.ts';

export function pageOf(request: Request): Page | undefined {
  try {
    return request.frame().page();
  } catch {
    // A worker's request, or the first of a new tab.
    return undefined;
  }
}

export function navigationOf(session: Session): Navigation {
  void session.forEachUser((user) => {
    user.context.on('requestfailed', (request) => {
      const page = request.isNavigationRequest() ? pageOf(request) : undefined;
      if (page && !request.frame().parentFrame()) user.tabOf(page).endNavigation();
    });
  });

  async function navigate(
    url: string,
    timeout: number,
    go: (
      page: Page,
      options: { timeout: number; waitUntil: 'domcontentloaded' },
    ) => Promise<Response | null>,
  ): Promise<Arrival> {
    const { page, stays } = await session.user.usableTab();
    const started = performance.now();
    let stopListening = (): void => {};
    // Playwright would go on waiting for a page that was asked to stay.
    const staying = new Promise<void>((resolve) => (stopListening = stays.add(resolve)));
    try {
      const response = await Promise.race([
        go(page, { timeout, waitUntil: 'domcontentloaded' }),
        staying,
      ]);
      const left = Math.max(1, (timeout - (performance.now() - started)) / 2);
      await page.waitForLoadState('load', { timeout: Math.min(loadMs, left) }).catch(ignore);
      return { url: response?.url() ?? page.url(), status: response?.status() };
    } catch (error) {
      session.lost.signal.throwIfAborted();
      const cause = session.contexts.proxies.explain(
        error,
        /https?:\S+/.exec(causeOf(error).split(' ').at(-1) ?? '')?.[0] ?? url,
      );
      if (cause.startsWith('Download is starting')) return { url: page.url() };
      if (error instanceof playwright().errors.TimeoutError)
        throw new AppFault(`${url} didn't load within ${Math.round(timeout)} ms`);
      throw new AppFault(`${url} couldn't be opened: ${cause}`);
    } finally {
      stopListening();
    }
  }

  return {
    goto: (url, timeoutMs) => navigate(url, timeoutMs, (page, options) => page.goto(url, options)),
    async move(to, timeoutMs) {
      if (to === 'reload')
        return navigate(session.tab.page.url(), timeoutMs, (page, options) => page.reload(options));
      const address = await session.tab.addressInHistory(to === 'back' ? -1 : 1);
      if (address === undefined || address === 'about:blank') return undefined;
      const from = session.tab.url;
      const arrival = await navigate(address, timeoutMs, (page, options) =>
        page[to === 'back' ? 'goBack' : 'goForward'](options),
      );
      // Some engines don't tell beforehand whether there is an entry.
      const hasStayed =
        !URL.canParse(address) && arrival.status === undefined && arrival.url === from;
      return hasStayed || arrival.url === 'about:blank' ? undefined : arrival;
    },
    ...locationOf(session),
  };
}

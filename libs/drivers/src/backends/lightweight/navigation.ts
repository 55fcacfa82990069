import { AppFault, type Arrival, type Navigation } from '@matinee/replay';
import { causeOf } from '../../base/errors.ts';
import { loadMs, locationOf } from '../../web/navigation.ts';
import { lacks } from './lacks.ts';
import { explain } from './network.ts';
import type { LightSession } from './session.ts';
import type { LightTab } from './tab.ts';

/** Follows one navigation of a tab's own frame, from `go` until its page has loaded or had its time. */
function arrival(
  { cdp, frameId }: LightTab,
  go: () => Promise<unknown>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<{ status?: number } | 'late'> {
  const stops: (() => unknown)[] = [];
  const began = performance.now();
  return new Promise<{ status?: number } | 'late'>((resolve, reject) => {
    let status: number | undefined;
    let hasStarted = false;
    let timer = setTimeout(() => resolve('late'), timeoutMs);
    const abort = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', abort);
    stops.push(
      () => clearTimeout(timer),
      () => signal.removeEventListener('abort', abort),
    );
    const on = (
      name: string,
      listener: (event: { type?: string; name?: string; response?: { status: number } }) => unknown,
    ): void => {
      const ifOwn = (event: { frameId?: string }): unknown =>
        event.frameId === frameId && listener(event as object);
      cdp.on(name as 'Page.frameStoppedLoading', ifOwn);
      stops.push(() => cdp.off(name as 'Page.frameStoppedLoading', ifOwn));
    };
    on('Page.frameStartedNavigating', () => (hasStarted = true));
    on('Page.navigatedWithinDocument', () => hasStarted || resolve({}));
    on(
      'Network.responseReceived',
      ({ type, response }) => type === 'Document' && (status ??= response?.status),
    );
    on('Page.lifecycleEvent', ({ name }) => {
      if (!hasStarted || status === undefined) return;
      if (name === 'load') resolve({ status });
      if (name !== 'DOMContentLoaded') return;
      clearTimeout(timer);
      timer = setTimeout(
        () => resolve({ status }),
        Math.min(loadMs, (timeoutMs - (performance.now() - began)) / 2),
      );
    });
    go().catch(reject);
  }).finally(() => stops.forEach((stop) => stop()));
}

export function navigationOf(session: LightSession): Navigation {
  // The engine's history also lists what frames have loaded, and pages of the driver's own.
  const shown = new WeakMap<LightTab, Set<string>>();
  void session.forEachUser((tab) => {
    const urls = new Set<string>();
    shown.set(tab, urls);
    const note = (): unknown => urls.add(tab.url);
    tab.cdp.on('Page.frameNavigated', note);
    tab.cdp.on('Page.navigatedWithinDocument', note);
  });

  async function navigate(
    url: string,
    timeoutMs: number,
    go: (tab: LightTab) => Promise<unknown>,
  ): Promise<Arrival> {
    const { tab, lost } = session;
    if (tab.isSpent && !tab.isClosed) throw lacks('recovery');
    const arrived = await arrival(tab, () => go(tab), timeoutMs, lost.signal).catch(
      (error: unknown) => {
        lost.signal.throwIfAborted();
        tab.endNavigation();
        throw new AppFault(
          `${url} couldn't be opened: ${explain(session.proxies, causeOf(error), url)}`,
        );
      },
    );
    if (arrived === 'late')
      throw new AppFault(`${url} didn't load within ${Math.round(timeoutMs)} ms`);
    return { url: tab.url, ...arrived };
  }

  return {
    ...locationOf(session),
    goto: (url, timeoutMs) =>
      navigate(url, timeoutMs, async ({ cdp }) => {
        const { errorText } = await cdp.send('Page.navigate', { url });
        if (errorText) throw new Error(errorText);
      }),
    async move(to, timeoutMs) {
      const { tab } = session;
      if (to === 'reload')
        return navigate(tab.url, timeoutMs, ({ cdp }) => cdp.send('Page.reload'));
      const { currentIndex, entries } = await tab.cdp.send('Page.getNavigationHistory');
      const own = entries
        .map((entry, index) => ({ ...entry, index }))
        .filter(({ url }) => url !== 'about:blank' && shown.get(tab)?.has(url));
      const at = own.findLastIndex(({ index }) => index <= currentIndex);
      const entry = own[at + (to === 'back' ? -1 : 1)];
      return (
        entry &&
        navigate(entry.url, timeoutMs, ({ cdp }) =>
          cdp.send('Page.navigateToHistoryEntry', { entryId: entry.id }),
        )
      );
    },
  };
}

import { setTimeout as sleep } from 'node:timers/promises';
import { AddressRefused, allowedAddresses } from '@matinee/dial';
import { endpointOf } from '@matinee/guard';
import { AppFault, type Arrival, type Navigation } from '@matinee/replay';
import { ignore, unlessInterrupted } from '../../base/errors.ts';
import { loadMs, locationOf } from '../../web/navigation.ts';
import type { Session } from './session.ts';
import type { Tab } from './tab.ts';

/** WebDriver doesn't say that the history has no such entry: nothing happens. */
const noEntryMs = 2000;
const lookMs = 15;

interface PageLocation {
  state: string;
  url: string;
  status?: number;
  /** Differs between two entries of one document. */
  entry: string;
}

const locate = `function () {
  const [arrival] = performance.getEntriesByType('navigation');
  const entry = JSON.stringify([location.href, history.state]);
  return { state: document.readyState, url: location.href, status: arrival?.responseStatus || undefined, entry };
}`;

const look = (tab: Tab): Promise<PageLocation | undefined> =>
  unlessInterrupted(tab.top.run(locate, []) as Promise<PageLocation>, ignore);

const withoutHash = (url: string): string => url.split('#', 1)[0] ?? '';

type Command = '/url' | '/refresh' | '/back' | '/forward';

async function navigate(
  session: Session,
  command: Command,
  timeoutMs: number,
  to?: string,
): Promise<Arrival | undefined> {
  const { tab } = session;
  if (tab.isSpent && !tab.isClosed) throw session.lacking('recovery', 'Leaving a page that hangs');
  const began = performance.now();
  const elapsedMs = (): number => performance.now() - began;
  const before = await look(tab);
  const from = tab.top.documentId;
  const url = to ?? tab.url;
  const isHistory = command === '/back' || command === '/forward';
  const load = session.proxy?.documents.follow(isHistory ? undefined : withoutHash(url));
  try {
    await tab.inTurn(async (client) => {
      await tab.top.enter(client);
      await client.post(command, { url: to });
    });
    const isWithinPage = to?.includes('#') && withoutHash(to) === withoutHash(before?.url ?? '');
    let loadBy = Infinity;
    for (; elapsedMs() < timeoutMs; await sleep(lookMs)) {
      if (load?.failure)
        throw new AppFault(`${load.url ?? url} couldn't be opened: ${load.failure}`);
      if (load?.isDownload) return { url: tab.url };
      if (load?.isEmpty)
        throw new AppFault(`${url} couldn't be opened: it answered ${load.status}`);
      const now = await look(tab);
      if (tab.isClosed) throw new AppFault(`${url} couldn't be opened: the tab has closed`);
      if (!now || load?.failure) continue;
      if (tab.top.documentId === from) {
        if (
          isWithinPage
            ? now.url === to || now.entry !== before?.entry
            : isHistory && now.entry !== before?.entry
        )
          return { url: now.url };
        if (isHistory && elapsedMs() > Math.min(noEntryMs, timeoutMs / 2) && !load?.url)
          return undefined;
      } else if (now.state !== 'loading') {
        if (isHistory && now.url === 'about:blank') {
          await navigate(
            session,
            command === '/back' ? '/forward' : '/back',
            timeoutMs - elapsedMs(),
          ).catch(ignore);
          return undefined;
        }
        // A browser shows a page of its own for what it refuses to ask for, such as a mail server's port.
        if (/^https?:/.test(url) && !/^https?:/.test(now.url))
          throw new AppFault(`${url} couldn't be opened: the browser refused it`);
        loadBy = Math.min(loadBy, elapsedMs() + Math.min(loadMs, (timeoutMs - elapsedMs()) / 2));
        if (now.state === 'complete' || elapsedMs() > loadBy)
          return { url: load?.url ?? now.url, status: load?.status ?? now.status };
      }
    }
    throw new AppFault(`${url} didn't load within ${Math.round(timeoutMs)} ms`);
  } finally {
    load?.end();
  }
}

/** With no proxy, the address rule can hold only for the addresses that a test names. */
async function checkAddress({ addressRule }: Session, url: string): Promise<void> {
  await allowedAddresses(endpointOf(new URL(url)), addressRule.innerPorts ?? []).catch(
    (error: unknown) => {
      if (error instanceof AddressRefused)
        throw new AppFault(
          `${url} couldn't be opened: the address rule refuses it: ${error.message}`,
        );
    },
  );
}

export function navigationOf(session: Session): Navigation {
  const { location, url } = locationOf(session);
  return {
    async goto(to, timeoutMs) {
      if (!session.proxy && /^https?:/.test(to)) await checkAddress(session, to);
      return (await navigate(session, '/url', timeoutMs, to)) ?? { url: to };
    },
    move: (to, timeoutMs) => navigate(session, to === 'reload' ? '/refresh' : `/${to}`, timeoutMs),
    url,
    location,
    // A call waits for its turn, so a slow answer is no sign of a page that hangs.
    pendingNavigation: () =>
      session.tab.isSpent
        ? Promise.resolve(undefined)
        : unlessInterrupted(session.tab.top.call('location').then(ignore), (reason) => reason),
  };
}

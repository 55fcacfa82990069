import { AppFault, type Navigation, type Tabs } from '@matinee/replay';
import pTimeout from 'p-timeout';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import type { WebSession } from './session.ts';
import type { WebTab } from './tab.ts';

// An image or a tracker that never arrives must not hold a test up.
export const loadMs = 3000;

/** Where the current tab is, and whether it is leaving. */
export function locationOf(
  session: WebSession,
): Pick<Navigation, 'url' | 'location' | 'pendingNavigation'> {
  return {
    url: () => session.tab.url,
    location: () =>
      unlessInterrupted(
        session.tab.mainWorld().then((world) => world.call('location')),
        ignore,
      ),
    async pendingNavigation() {
      const { tab } = session;
      if (tab.isSpent || tab.url === 'about:blank') return undefined;
      // After a round trip through the page, whatever it has asked for is known. One that hangs is left.
      const trip = tab.mainWorld().then((world) => world.call('location'));
      return pTimeout(
        unlessInterrupted(trip.then(ignore), (reason) => reason),
        { milliseconds: 500, message: false },
      );
    },
  };
}

export function tabsOf<Tab extends WebTab>(
  session: WebSession & { user: { tabs: Tab[] } },
  { switchTo, close }: Record<'switchTo' | 'close', (tab: Tab) => Promise<void>>,
): Tabs {
  function tabWith(id: string): Tab {
    const tab = session.user.tabs.find((each) => each.id === id);
    if (!tab) throw new AppFault('That tab has closed');
    return tab;
  }
  return {
    list: () =>
      session.user.tabs.map((tab) => ({
        id: tab.id,
        url: tab.url,
        current: tab === session.tab,
        isPopUp: tab.opener !== undefined,
      })),
    switchTo: async (id) => switchTo(tabWith(id)),
    close: async (id) => close(tabWith(id)),
    onChange: session.changes.add,
  };
}

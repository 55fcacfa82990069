import type { Navigation } from '@matinee/replay';
import pTimeout from 'p-timeout';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import type { WebSession } from './session.ts';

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

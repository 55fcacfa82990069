import type { Navigation } from '@matinee/replay';
import pTimeout from 'p-timeout';
import { ignore, unlessInterrupted } from './errors.ts';
import type { WebSession } from './session.ts';

// An image or a tracker that never arrives must not hold a test up.
export const loadMs = 3000;
const scriptMs = { own: 5000, other: 3000 };
// Between arriving and running, a script is compiled and can ask for more.
const runMs = 40;
// It can also ask from a timer, so a step that comes this soon after it waits as if it had seen it arrive.
const freshMs = 300;

interface Script {
  url: string;
  tab: object;
  until: number;
  /** It has arrived, and no step has asked about it since. */
  isFresh?: boolean;
}

/** Keeps, for each script on its way, the time after which it is no longer waited for. */
export class PendingScripts<Request> {
  private readonly scripts = new Map<Request, Script>();

  /** `from` is the address of the document that asks. */
  add(request: Request, { url, from, tab }: { url: string; from: string; tab: object }): void {
    const isOwn = URL.parse(url)?.origin === URL.parse(from)?.origin;
    this.scripts.set(request, {
      url,
      tab,
      until: performance.now() + scriptMs[isOwn ? 'own' : 'other'],
    });
  }

  end(request: Request, hasArrived: boolean): void {
    const script = this.scripts.get(request);
    if (script && hasArrived) {
      script.until = Math.min(script.until, performance.now() + freshMs);
      script.isFresh = true;
    } else this.scripts.delete(request);
  }

  of(tab: object): string | undefined {
    const now = performance.now();
    let url: string | undefined;
    for (const [request, script] of this.scripts) {
      if (script.until < now) this.scripts.delete(request);
      else if (script.tab === tab) {
        url ??= script.url;
        if (script.isFresh) Object.assign(script, { until: now + runMs, isFresh: false });
      }
    }
    return url;
  }
}

/** Where the current tab is, and whether it is leaving. */
export function whereabouts(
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

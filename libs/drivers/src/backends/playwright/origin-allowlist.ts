import type { Fence } from '@matinee/replay';
import type { Page, Route } from 'playwright-core';
import { ignore } from '../../base/errors.ts';
import { guardRedirects } from './cdp/request-filter.ts';
import { pageOf } from './navigation.ts';
import type { Session } from './session.ts';

type MayOpen = (url: string) => boolean;

/** Where no such guard can stand, each redirect becomes a navigation of its own, which is asked about. */
async function stepByStep(route: Route, mayOpen: MayOpen): Promise<void> {
  const response = await route.fetch({ maxRedirects: 0, timeout: 0 });
  const { location } = response.headers();
  const isRedirect = response.status() >= 300 && response.status() < 400;
  if (!isRedirect || location === undefined) return route.fulfill({ response });
  const next = new URL(location, response.url()).href;
  if (!mayOpen(next)) return route.abort('aborted');
  return route.fulfill({
    contentType: 'text/html',
    headers: { refresh: `0;url=${next}` },
    body: '',
  });
}

/** What a service worker answers passes no route. */
const withoutServiceWorkers = `if (navigator.serviceWorker) ServiceWorkerContainer.prototype.register = () => new Promise(() => {});`;

export function originAllowlistOf(session: Session): Fence {
  return {
    keepTo: (origins, onRefusal) =>
      session.forEachUser(async ({ context }) => {
        function mayOpen(url: string): boolean {
          const isInside = origins.includes(new URL(url).origin);
          if (!isInside) onRefusal(url);
          return isInside;
        }
        const guarded = new WeakSet<Page>();
        // A tab that opens later is already on its way by the time that a guard could stand.
        for (const page of context.pages())
          await guardRedirects(context, page, ({ url }) => mayOpen(url), [
            { resourceType: 'Document' },
          ]).then(() => guarded.add(page), ignore);
        await context.addInitScript(withoutServiceWorkers);
        await context.route('**/*', (route) => {
          const request = route.request();
          if (!request.isNavigationRequest()) return route.fallback().catch(ignore);
          // `aborted` leaves the page as it is, where any other failure would show an error page.
          if (!mayOpen(request.url())) return route.abort('aborted').catch(ignore);
          const page = pageOf(request);
          return page && guarded.has(page) && !request.frame().parentFrame()
            ? route.fallback().catch(ignore)
            : stepByStep(route, mayOpen).catch(() => route.abort().catch(ignore));
        });
      }),
  };
}

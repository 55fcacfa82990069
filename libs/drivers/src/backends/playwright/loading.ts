import type { Page, Request } from 'playwright-core';
import type { Session } from './session.ts';

/** How long a request is worth waiting for. One that takes longer is a stream or a long poll. */
const maxWaitMs: Record<string, number> = {
  document: 10_000,
  stylesheet: 10_000,
  script: 10_000,
  font: 10_000,
  image: 10_000,
  fetch: 3000,
  xhr: 3000,
};

/** The page can't tell of a background image or a call that is on its way. */
export function watchRequests(session: Session): () => string | undefined {
  const open = new Map<Request, { page: Page; until: number }>();
  void session.forEachUser(({ context }) => {
    context.on('request', (request) => {
      const ms = maxWaitMs[request.resourceType()];
      // A pop-up's first request has no frame yet, and a service worker's never has one.
      if (ms === undefined || request.serviceWorker()) return;
      try {
        const page = request.frame().page();
        // What the last document asked for may never be reported as ended.
        if (request.isNavigationRequest() && request.frame() === page.mainFrame())
          for (const [earlier, known] of open) if (known.page === page) open.delete(earlier);
        open.set(request, { page, until: performance.now() + ms });
      } catch {
        open.delete(request);
      }
    });
    context.on('requestfinished', (request) => open.delete(request));
    context.on('requestfailed', (request) => open.delete(request));
  });
  return () => {
    const { page } = session.tab;
    for (const [request, known] of open) {
      if (known.until < performance.now()) open.delete(request);
      else if (known.page === page) return `${request.url().split('?', 1)[0]} was still loading`;
    }
    return undefined;
  };
}

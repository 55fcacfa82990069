import type { Gate, OutgoingRequest } from '@matinee/checks/page';
import type { BrowserContext, CDPSession, Frame, Page, Route } from 'playwright-core';
import { ignore } from '../../../base/errors.ts';
import { pageOf } from '../navigation.ts';
import type { Session } from '../session.ts';

type MayLeave = (request: OutgoingRequest) => boolean;

/** Playwright's routes are asked only about the first request of a chain of redirects. */
export async function guardRedirects(
  context: BrowserContext,
  target: Page | Frame,
  mayLeave: (request: OutgoingRequest, isRedirect: boolean) => boolean,
  patterns?: { resourceType: 'Document' }[],
): Promise<CDPSession> {
  const cdp = await context.newCDPSession(target);
  cdp.on('Fetch.requestPaused', ({ requestId, request, redirectedRequestId }) => {
    const { method, url, postData: body } = request;
    const answer = mayLeave({ method, url, body, headers: {} }, redirectedRequestId !== undefined)
      ? cdp.send('Fetch.continueRequest', { requestId })
      : cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    answer.catch(ignore);
  });
  await cdp.send('Fetch.enable', { patterns });
  return cdp;
}

/** A service worker has no session of ours, so its request is made here, to see where it is sent on to. */
async function relay(route: Route, mayLeave: MayLeave): Promise<void> {
  const response = await route.fetch({ maxRedirects: 0, timeout: 0 });
  const { location } = response.headers();
  const url = location === undefined ? undefined : URL.parse(location, response.url())?.href;
  const method = response.status() >= 307 ? route.request().method() : 'GET';
  const isStopped = url !== undefined && !mayLeave({ method, url, headers: {} });
  await (isStopped ? route.abort('aborted') : route.fulfill({ response }));
}

export function requestFilterOf(session: Session): Gate {
  return {
    async guard(mayLeave) {
      const { context } = session.user;
      const { page } = session.tab;
      function onRoute(route: Route): Promise<void> {
        const request = route.request();
        const isAllowed = mayLeave({
          method: request.method(),
          url: request.url(),
          headers: request.headers(),
          body: request.postData() ?? undefined,
          opensTab:
            request.isNavigationRequest() && !request.serviceWorker() && pageOf(request) !== page,
        });
        if (isAllowed && request.serviceWorker())
          return relay(route, mayLeave).catch(() => route.abort().catch(ignore));
        // `aborted` leaves the page as it is, where any other failure would show an error page.
        return (isAllowed ? route.fallback() : route.abort('aborted')).catch(ignore);
      }
      await context.route('**/*', onRoute);
      const guards = new Map<Page | Frame, Promise<CDPSession | undefined>>();
      function onFrame(frame: Frame): void {
        const target = frame.parentFrame() ? frame : page;
        if (guards.has(target)) return;
        // A frame in its parent's process has no session, and is guarded by its parent's.
        const guard = guardRedirects(
          context,
          target,
          (request, isRedirect) => !isRedirect || mayLeave(request),
        ).catch(() => void guards.delete(target));
        guards.set(target, guard);
        void guard.then((cdp) => cdp?.on('close', () => guards.delete(target)));
      }
      async function release(): Promise<void> {
        page.off('framenavigated', onFrame);
        await Promise.allSettled(
          [...guards.values()].map(async (guard) => (await guard)?.detach()),
        );
        await context.unroute('**/*', onRoute).catch(ignore);
      }
      page.on('framenavigated', onFrame);
      for (const frame of page.frames()) onFrame(frame);
      await Promise.all(guards.values());
      if (!guards.has(page)) {
        await release();
        throw new Error("The tab's requests couldn't be guarded");
      }
      return release;
    },
  };
}

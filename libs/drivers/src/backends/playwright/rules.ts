// Carries out the network rules with Playwright's routes.
import type { BrowserContext, Request, Route } from 'playwright-core';
import { ignore } from '../../base/errors.ts';
import type { NetworkRules } from '../../network/rules/network-rules.ts';
import type { Bodies } from './network.ts';
import { withReplyLimit } from './reply-limit.ts';
import { typeOf } from './resource-type.ts';

const refused = new WeakSet<Request>();

/** Whether a rule couldn't be carried out. Firefox reports that as if the page had cancelled the request. */
export const isRefused = (request: Request): boolean => refused.has(request);

async function refuse(route: Route): Promise<void> {
  refused.add(route.request());
  await route.abort().catch(ignore);
}

async function answer(route: Route, rules: NetworkRules, { sentBy }: Bodies): Promise<void> {
  const request = route.request();
  const action = await rules.apply(
    { method: request.method(), url: request.url(), headers: request.headers() },
    {
      details: async () => ({
        resourceType: typeOf(request),
        body: String(request.postDataBuffer() ?? (await sentBy?.(request)?.catch(ignore)) ?? ''),
      }),
    },
  );
  switch (action.kind) {
    case 'continue':
      return route.fallback();
    case 'block':
      return route.abort(action.isSilent ? 'aborted' : 'blockedbyclient');
    case 'respond':
      return route.fulfill({ status: action.status, headers: action.headers, body: action.body });
    case 'forward': {
      const sent = {
        url: action.url.href,
        headers: action.headers,
        postData: await sentBy?.(request),
      };
      const response = await withReplyLimit(() => route.fetch({ ...sent, timeout: 0 }));
      return route.fulfill({ response, headers: action.replyHeaders(response.headers()) });
    }
  }
}

/** Gives the function that routes a context while there are rules. A route slows every request. */
export function routerFor(
  rules: NetworkRules,
  bodies: Bodies,
): (context: BrowserContext) => Promise<void> {
  const routed = new WeakSet<BrowserContext>();
  const handle = (route: Route): Promise<void> =>
    answer(route, rules, bodies).catch(() => refuse(route));
  return async (context) => {
    if (rules.list.length === 0 && !rules.holder) {
      if (routed.delete(context)) await context.unroute('**', handle);
    } else if (!routed.has(context)) {
      routed.add(context);
      // Playwright would match a pattern on the event loop, with no limit.
      await context.route('**', handle);
    }
  };
}

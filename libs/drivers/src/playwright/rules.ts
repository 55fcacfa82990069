import { setTimeout as sleep } from 'node:timers/promises';
import type { RuleCheck, RuledRequest } from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import type { BrowserContext, Request, Route } from 'playwright-core';
import { ignore } from '../web/errors.ts';
import { headersForMockClient } from '../web/mock-headers.ts';
import { matcherOf, stubHeaders } from '../web/rules.ts';
import type { Bodies } from './network.ts';

async function apply(rule: NetworkRule, route: Route, sentBy: Bodies['sentBy']): Promise<void> {
  switch (rule.action) {
    case 'block':
      return route.abort('blockedbyclient');
    case 'delay':
      await sleep(rule.delayMs, undefined, { ref: false });
      return route.fallback();
    case 'mock': {
      const request = route.request();
      const url = rule.redirectUrl;
      const headers = headersForMockClient(request.headers(), new URL(request.url()), new URL(url));
      const postData = await sentBy?.(request);
      return route.fulfill({
        response: await route.fetch({ url, headers, postData, timeout: 0 }),
      });
    }
    case 'stub':
      return route.fulfill({
        status: rule.status,
        headers: stubHeaders(rule),
        body: rule.body ?? '',
      });
  }
}

async function ruled(request: Request, sentBy: Bodies['sentBy']): Promise<RuledRequest> {
  const body = request.postDataBuffer() ?? (await sentBy?.(request)?.catch(ignore));
  return {
    method: request.method(),
    url: request.url(),
    resourceType: request.resourceType(),
    headers: request.headers(),
    body: String(body ?? ''),
  };
}

/** Gives the function that takes them off again. */
export async function applyRules(
  context: BrowserContext,
  rules: NetworkRule[],
  onUse: RuleCheck,
  sentBy: Bodies['sentBy'],
): Promise<() => Promise<unknown>> {
  const applied: Parameters<BrowserContext['unroute']>[] = [];
  // Playwright tries the last route first.
  for (const rule of rules.toReversed()) {
    const matcher = matcherOf(rule.urlPattern);
    const handle = async (route: Route): Promise<void> => {
      if (rule.method !== undefined && rule.method.toUpperCase() !== route.request().method())
        return route.fallback().catch(ignore);
      return onUse(rule, await ruled(route.request(), sentBy))
        .then(() => apply(rule, route, sentBy))
        .catch(() => route.abort().catch(ignore));
    };
    await context.route(matcher, handle);
    applied.push([matcher, handle]);
  }
  return () => Promise.all(applied.map((route) => context.unroute(...route)));
}

import { setTimeout as sleep } from 'node:timers/promises';
import type { RuleCheck, RuledRequest } from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import type { BrowserContext, Request, Route } from 'playwright-core';
import { ignore } from '../../base/errors.ts';
import { headersForMockClient } from '../../network/rules/mock-headers.ts';
import { stubHeaders, type UrlPatterns } from '../../network/rules/network-rules.ts';
import type { Bodies } from './network.ts';
import { withReplyLimit } from './reply-limit.ts';

async function apply(rule: NetworkRule, route: Route, sentBy: Bodies['sentBy']): Promise<void> {
  switch (rule.action) {
    case 'block':
      return route.abort('blockedbyclient');
    case 'delay':
      return sleep(rule.delayMs, undefined, { ref: false });
    case 'mock': {
      const request = route.request();
      const url = rule.redirectUrl;
      const headers = headersForMockClient(request.headers(), new URL(request.url()), new URL(url));
      const postData = await sentBy?.(request);
      return route.fulfill({
        response: await withReplyLimit(() => route.fetch({ url, headers, postData, timeout: 0 })),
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
  patterns: UrlPatterns,
  onUse: RuleCheck,
  sentBy: Bodies['sentBy'],
): Promise<() => Promise<unknown>> {
  if (rules.length === 0) return () => Promise.resolve();
  for (const { urlPattern } of rules) patterns.compiledFrom(urlPattern);
  async function answer(route: Route): Promise<void> {
    const request = route.request();
    for (const rule of rules) {
      if (!(await patterns.applies(rule, request.method(), request.url()))) continue;
      await onUse(rule, await ruled(request, sentBy));
      await apply(rule, route, sentBy);
      if (rule.action !== 'delay') return;
    }
    await route.fallback();
  }
  const handle = (route: Route): Promise<void> =>
    answer(route).catch(() => route.abort().catch(ignore));
  // Playwright would match a pattern on the event loop, with no limit.
  await context.route('**', handle);
  return () => context.unroute('**', handle);
}

import { setTimeout as sleep } from 'node:timers/promises';
import { matchPattern } from '@matinee/replay';
import { type NetworkRule, regularExpressionIn } from '@matinee/steps';
import type { BrowserContext, Route } from 'playwright-core';
import { ignore } from '../web/errors.ts';

function matcherOf(urlPattern: string): string | ((url: URL) => boolean) {
  const expression = regularExpressionIn(urlPattern);
  if (!expression) return urlPattern.startsWith('/') ? `*://*${urlPattern}` : urlPattern;
  const pattern = new RegExp(expression.source, expression.flags);
  return (url) => {
    try {
      return matchPattern(pattern, url.href) !== null;
    } catch {
      // A pattern that can't decide must not let the request through to the real backend.
      return true;
    }
  };
}

function contentTypeOf(body: string): string {
  try {
    JSON.parse(body);
    return 'application/json';
  } catch {
    return `text/${body.trimStart().startsWith('<') ? 'html' : 'plain'}; charset=utf-8`;
  }
}

async function apply(rule: NetworkRule, route: Route): Promise<void> {
  switch (rule.action) {
    case 'block':
      return route.abort('blockedbyclient');
    case 'delay':
      await sleep(rule.delayMs, undefined, { ref: false });
      return route.fallback();
    case 'mock':
      return route.fulfill({ response: await route.fetch({ url: rule.redirectUrl, timeout: 0 }) });
    case 'stub': {
      const { status, headers = {}, body = '' } = rule;
      const hasType = Object.keys(headers).some((name) => name.toLowerCase() === 'content-type');
      return route.fulfill({
        status,
        headers,
        body,
        contentType: hasType ? undefined : contentTypeOf(body),
      });
    }
  }
}

/** Gives the function that takes them off again. */
export async function applyRules(
  context: BrowserContext,
  rules: NetworkRule[],
  onUse: (rule: NetworkRule) => void,
): Promise<() => Promise<unknown>> {
  const applied: Parameters<BrowserContext['unroute']>[] = [];
  // Playwright tries the last route first.
  for (const rule of rules.toReversed()) {
    const matcher = matcherOf(rule.urlPattern);
    const handle = async (route: Route): Promise<void> => {
      if (rule.method !== undefined && rule.method.toUpperCase() !== route.request().method())
        return route.fallback().catch(ignore);
      onUse(rule);
      return apply(rule, route).catch(() => route.abort().catch(ignore));
    };
    await context.route(matcher, handle);
    applied.push([matcher, handle]);
  }
  return () => Promise.all(applied.map((route) => context.unroute(...route)));
}

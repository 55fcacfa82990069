import { createRequire } from 'node:module';
import { matchPattern, type Network } from '@matinee/replay';
import { type NetworkRule, regularExpressionIn } from '@matinee/steps';

/** Playwright's own reading of a glob, so that a rule means the same in engines that it doesn't drive. */
function urlMatches(url: string, match: ReturnType<typeof matcherOf>): boolean {
  const { iso } = createRequire(import.meta.url)('playwright-core/lib/coreBundle') as {
    iso: { urlMatches: (base: undefined, ...given: Parameters<typeof urlMatches>) => boolean };
  };
  return iso.urlMatches(undefined, url, match);
}

export function matcherOf(urlPattern: string): string | ((url: URL) => boolean) {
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

export const appliesTo = (rule: NetworkRule, method: string, url: string): boolean =>
  (rule.method?.toUpperCase() ?? method) === method && urlMatches(url, matcherOf(rule.urlPattern));

/** The parts of the network facet that read patterns. */
export function patternsOf(rules: () => NetworkRule[]): Pick<Network, 'matches' | 'isRuled'> {
  return {
    matches: (urlPattern, url) => urlMatches(url, matcherOf(urlPattern)),
    isRuled: ({ method, url }) =>
      rules().some((rule) => rule.action !== 'delay' && appliesTo(rule, method, url)),
  };
}

export function stubHeaders({
  headers = {},
  body = '',
}: Extract<NetworkRule, { action: 'stub' }>): Record<string, string> {
  const hasType = Object.keys(headers).some((name) => name.toLowerCase() === 'content-type');
  return hasType ? headers : { ...headers, 'content-type': contentTypeOf(body) };
}

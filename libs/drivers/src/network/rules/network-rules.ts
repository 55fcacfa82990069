import { createRequire } from 'node:module';
import { type Network, testPattern } from '@matinee/replay';
import { type NetworkRule, regularExpressionIn } from '@matinee/steps';

/** A glob is read as Playwright reads it, so that a rule means the same in an exported test. */
function compile(urlPattern: string): RegExp {
  const expression = regularExpressionIn(urlPattern);
  if (expression) return new RegExp(expression.source, expression.flags);
  const { iso } = createRequire(import.meta.url)('playwright-core/lib/coreBundle') as {
    iso: { resolveGlobToRegexPattern: (base: undefined, glob: string) => string };
  };
  const glob = urlPattern.startsWith('/') ? `*://*${urlPattern}` : urlPattern || '**';
  return new RegExp(iso.resolveGlobToRegexPattern(undefined, glob));
}

/** The address patterns of one run, in any engine. */
export class UrlPatterns {
  private readonly compiled = new Map<string, RegExp>();
  private fault?: Error;

  /** Throws if it isn't a pattern. */
  compiledFrom(urlPattern: string): RegExp {
    const pattern = this.compiled.get(urlPattern) ?? compile(urlPattern);
    this.compiled.set(urlPattern, pattern);
    return pattern;
  }

  readonly matches = async (urlPattern: string, url: string): Promise<boolean> =>
    testPattern(this.compiledFrom(urlPattern), url, urlPattern);

  /** If this rejects, the request must be refused: it may be one that the real backend mustn't get. */
  async applies(rule: NetworkRule, method: string, url: string): Promise<boolean> {
    if ((rule.method?.toUpperCase() ?? method) !== method) return false;
    return this.matches(rule.urlPattern, url).catch((error: Error) => {
      this.fault ??= error;
      throw error;
    });
  }

  readonly checkRules = (): void => {
    const { fault } = this;
    this.fault = undefined;
    if (fault !== undefined) throw fault;
  };

  /** The parts of the network facet that read patterns. */
  facetFor(rules: () => NetworkRule[]): Pick<Network, 'matches' | 'isRuled' | 'checkRules'> {
    return {
      matches: this.matches,
      checkRules: this.checkRules,
      isRuled: async ({ method, url }) => {
        for (const rule of rules())
          if (rule.action !== 'delay' && (await this.applies(rule, method, url))) return true;
        return false;
      },
    };
  }
}

function contentTypeOf(body: string): string {
  try {
    JSON.parse(body);
    return 'application/json';
  } catch {
    return `text/${body.trimStart().startsWith('<') ? 'html' : 'plain'}; charset=utf-8`;
  }
}

export function stubHeaders({
  headers = {},
  body = '',
}: Extract<NetworkRule, { action: 'stub' }>): Record<string, string> {
  const hasType = Object.keys(headers).some((name) => name.toLowerCase() === 'content-type');
  return hasType ? headers : { ...headers, 'content-type': contentTypeOf(body) };
}

// Of HTTPS that isn't decrypted, the proxy sees only the host.
import { type NetworkRule, regularExpressionIn } from '@matinee/steps';
import type { UrlMatcher } from '../../network/rules/decide.ts';

/** The text that every match of a regular expression starts with. */
function fixedStartOf(source: string): string {
  if (source.includes('|')) return '';
  const [, start = ''] =
    /^\^((?:(?:[\w:/-]|\\\W)(?![?*{]))*)/.exec(source.replace(/^\^https\?/, '^https')) ?? [];
  return start.replaceAll(/\\(.)/g, '$1').toLowerCase();
}

/** Whether a rule could be meant for some request to this origin. In doubt, it could. */
export async function mayApplyAt(
  { urlPattern }: NetworkRule,
  origin: string,
  matches: UrlMatcher,
): Promise<boolean> {
  const root = `${origin}/`;
  const expression = regularExpressionIn(urlPattern);
  if (expression) {
    const start = fixedStartOf(expression.source);
    return root.startsWith(start) || start.startsWith(root);
  }
  // Braces that hold a slash can give whole addresses.
  const site = /\{[^}]*\//.test(urlPattern) ? undefined : /^[^/]+:\/\/[^/]+/.exec(urlPattern)?.[0];
  if (site === undefined) return true;
  return matches(`${site}/**`, root).catch(() => true);
}

export const needsDecryption = ({ urlPattern }: NetworkRule, origin: string): string =>
  `The rule for ${urlPattern} needs "decryptHttps" to apply to ${origin}, so that connection was refused. If the rule is for another server, start its urlPattern with that server's address, such as http://10.0.0.5:3000/`;

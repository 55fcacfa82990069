import type { Press } from '@matinee/results';
import type { Look } from '../page.ts';
import type { Call } from './browser.ts';
import { plain } from './harms.ts';
import { brief, isWrite } from './requests.ts';

export type Verdict = Pick<Press, 'problem' | 'outcome'>;

/** How an app turns down input that it doesn't like, which is no fault of its own. */
const objections = new Set([400, 409, 412, 413, 422, 429]);
const errorWords =
  /internal server error|server error|application error|something went wrong|unexpected error|un(handled|caught) (\w+ )?(exception|error)|fatal error|bad gateway|service unavailable|traceback \(most|whitelabel error|page not found|\b404\b.{0,3}not found|\berror:? 50\d\b|^(50[0-4]|404)$|^cannot (get|post|put) \//i;
const signInPath = /\b(log ?in|sign ?in|sso)\b/;

const siteOf = (url: string): string | undefined =>
  URL.parse(url)?.hostname.split('.').slice(-2).join('.');

/** `sites` are the app's own. A tracker or an advert that is turned down is no fault of the app. */
function isFault(call: Call, sites: Set<string | undefined>, isSigningIn: boolean): boolean {
  const { status = 0, resourceType, failure = '' } = call;
  const isOwn = sites.has(siteOf(call.url));
  if (status >= 500) return isOwn || /^(fetch|xhr)$/.test(resourceType);
  if (!isOwn || !(resourceType === 'document' || isWrite(call))) return false;
  if (status === 0) return failure !== '' && !/abort|cancel|blocked/i.test(failure);
  if (status === 401 || status === 403) return !isSigningIn;
  return status >= 400 && !objections.has(status);
}

const isAtSignIn = ({ url }: Look): boolean => {
  const address = URL.parse(url);
  return signInPath.test(plain(`${address?.pathname} ${address?.hash}`));
};

export const wentBlank = (before: Look, after: Look): boolean =>
  (after.isBlank && !before.isBlank) || (after.hasBlankMain && !before.hasBlankMain);

interface Answer {
  /** The top document and, for a control in a frame, that frame's. */
  sights: { before: Look; after: Look }[];
  calls: Call[];
  isSigningIn: boolean;
  /** The control is still there, so a password field beside it has replaced nothing. */
  isStillThere: boolean;
}

/** What is wrong with the app's answer to a press, if anything is. */
export function faultOf({ sights, calls, isSigningIn, isStillThere }: Answer): Verdict | undefined {
  const page = sights[0]?.before.url ?? '';
  const bounce = sights.find(
    ({ before, after }) =>
      !isSigningIn &&
      ((isAtSignIn(after) && !isAtSignIn(before)) ||
        (after.hasSignInForm && !before.hasSignInForm && !isStillThere)),
  );
  if (bounce)
    return {
      problem: 'signIn',
      outcome: `it bounced to sign-in at ${brief(bounce.after.url, page)}`,
    };

  const sites = new Set(sights.flatMap(({ before, after }) => [before.url, after.url]).map(siteOf));
  const failed = calls.find((call) => isFault(call, sites, isSigningIn));
  if (failed) {
    const answer = failed.status ? `answered ${failed.status}` : `failed: ${failed.failure}`;
    return { problem: 'error', outcome: `${failed.method} ${brief(failed.url, page)} ${answer}` };
  }

  for (const { before, after } of sights) {
    if (after.isErrorPage) {
      const lost = calls.findLast(({ failure }) => failure);
      const what = lost
        ? `${brief(lost.url, page)} couldn't be opened: ${lost.failure}`
        : undefined;
      return { problem: 'error', outcome: what ?? 'the browser shows its error page' };
    }
    const headline = after.headlines.find((line) => errorWords.test(line));
    if (headline !== undefined && !before.headlines.some((line) => errorWords.test(line)))
      return {
        problem: 'error',
        outcome: `${brief(after.url, page)} shows the error ${JSON.stringify(headline)}`,
      };
    if (wentBlank(before, after))
      return { problem: 'blank', outcome: `it led to a blank page at ${brief(after.url, page)}` };
  }
  return undefined;
}

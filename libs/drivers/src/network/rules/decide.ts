// What network rules mean. Each engine only carries out what is decided here.
import type { RuledRequest } from '@matinee/replay';
import { type NetworkRule, stubContentType } from '@matinee/steps';
import { headersForMock } from './mock-headers.ts';

/** Names are in lower case. The values of a repeated header are joined by line breaks. */
export type HeaderMap = Record<string, string>;

export type RequestHead = Pick<RuledRequest, 'method' | 'url' | 'headers'>;

export type Action =
  | { kind: 'continue' }
  /** A silent one leaves the page as it is, where a navigation that fails would show an error page. */
  | { kind: 'block'; isSilent?: boolean }
  | { kind: 'respond'; status: number; headers: HeaderMap; body: string }
  | {
      kind: 'forward';
      url: URL;
      headers: HeaderMap;
      /** Turns the headers of the mock's reply into those that the page gets. */
      replyHeaders: (headers: HeaderMap) => HeaderMap;
    };

export interface Decision {
  /** The rules that take the request, in order: any delays, and then the one that answers. */
  used: NetworkRule[];
  action: Action;
}

export type UrlMatcher = (urlPattern: string, url: string) => Promise<boolean>;

export const lowerCased = (headers: HeaderMap): HeaderMap =>
  Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));

/** For a body that is sent whole and unpacked, which these headers would describe wrongly. */
export const withoutFraming = (headers: HeaderMap): HeaderMap =>
  Object.fromEntries(
    Object.entries(headers).filter(
      ([name]) => !/^(content-(encoding|length)|transfer-encoding)$/.test(name),
    ),
  );

/** A page can read what a rule answers with, whichever origin it asked. */
function withCors(reply: HeaderMap, { headers: { origin } }: RequestHead): HeaderMap {
  if (!origin || 'access-control-allow-origin' in reply) return reply;
  return {
    'access-control-allow-origin': origin,
    'access-control-allow-credentials': 'true',
    ...reply,
  };
}

function actionOf(rule: NetworkRule | undefined, request: RequestHead): Action {
  if (!rule || rule.action === 'delay') return { kind: 'continue' };
  if (rule.action === 'block') return { kind: 'block' };
  if (rule.action === 'stub') {
    const { status = 200, headers = {}, body = '' } = rule;
    const own = { 'content-type': stubContentType(body), ...withoutFraming(lowerCased(headers)) };
    return { kind: 'respond', status, headers: withCors(own, request), body };
  }
  const url = new URL(rule.redirectUrl);
  return {
    kind: 'forward',
    url,
    headers: headersForMock(request.headers, new URL(request.url), url),
    replyHeaders: (headers) => withCors(headers, request),
  };
}

async function rulesFor(
  rules: NetworkRule[],
  { method, url }: RequestHead,
  matches: UrlMatcher,
): Promise<NetworkRule[]> {
  const used: NetworkRule[] = [];
  for (const rule of rules) {
    if ((rule.method?.toUpperCase() ?? method) !== method) continue;
    if (!(await matches(rule.urlPattern, url))) continue;
    used.push(rule);
    if (rule.action !== 'delay') break;
  }
  return used;
}

function allowPreflight(method: string, request: RequestHead): Action {
  const allowed = {
    'access-control-allow-methods': method,
    'access-control-allow-headers': request.headers['access-control-request-headers'] ?? '',
    // The rules can change in a live session.
    'access-control-max-age': '0',
  };
  return { kind: 'respond', status: 204, headers: withCors(allowed, request), body: '' };
}

export async function decide(
  rules: NetworkRule[],
  request: RequestHead,
  matches: UrlMatcher,
): Promise<Decision> {
  const { 'sec-websocket-version': isWebSocket, 'access-control-request-method': method } =
    request.headers;
  if (isWebSocket) return { used: [], action: { kind: 'continue' } };
  const isPreflight = request.method === 'OPTIONS' && method !== undefined;
  // The real server has no say in a request that it will never get.
  if (isPreflight) {
    const coming = await rulesFor(rules, { ...request, method }, matches);
    if (coming.some(({ action }) => action !== 'delay'))
      return { used: [], action: allowPreflight(method, request) };
  }
  // A rule for any method is used once, by the request that follows its preflight.
  const candidates = isPreflight ? rules.filter((rule) => rule.method) : rules;
  const used = await rulesFor(candidates, request, matches);
  return { used, action: actionOf(used.at(-1), request) };
}

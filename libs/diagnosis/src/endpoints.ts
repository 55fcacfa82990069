import type { NetworkRecord } from '@matinee/results';
import type { Examined } from './failure-context.ts';

export interface Call extends NetworkRecord {
  /** The method and the address, without the ids and build hashes in it. */
  endpoint: string;
  /** For a person, such as `POST /api/orders`. */
  label: string;
  path: string;
  isOwn: boolean;
}

const looksLikeId = (word: string): boolean =>
  /^\d+$/.test(word) || (word.length >= 6 && /\d/.test(word));

/** `/orders/17` and `/orders/18` are one endpoint, as are `app-3f9a1c2b.js` and its next build. */
function template(path: string): string {
  return path
    .replaceAll(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, '*')
    .replace(/[.-][\w-]{8}(?=\.(m?js|css)$)/, '.*')
    .replaceAll(/[a-z\d]+/gi, (word) => (looksLikeId(word) ? '*' : word));
}

/** A run's requests. The app's own are named by path, so that two deployments can be compared. */
export function callsOf(run: Examined | undefined): Call[] {
  const entries = run?.records?.network.entries ?? [];
  const first = entries.find(({ resourceType }) => resourceType === 'document');
  const home = URL.parse(first?.url ?? '');
  const site = home?.hostname.split('.').slice(-2).join('.');
  return entries.flatMap((entry) => {
    const url = URL.parse(entry.url);
    if (!url) return [];
    const host = url.host === home?.host ? '' : url.hostname;
    return {
      ...entry,
      endpoint: `${entry.method} ${host}${template(url.pathname)}`,
      label: `${entry.method} ${host && url.host}${url.pathname.slice(0, 120)}`,
      path: url.pathname,
      isOwn: url.hostname === site || url.hostname.endsWith(`.${site}`),
    };
  });
}

export function byEndpoint(calls: Call[]): Map<string, Call[]> {
  const grouped = new Map<string, Call[]>();
  for (const call of calls)
    if (grouped.get(call.endpoint)?.push(call) === undefined) grouped.set(call.endpoint, [call]);
  return grouped;
}

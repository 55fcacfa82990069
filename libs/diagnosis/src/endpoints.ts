import type { NetworkRecord, Outline } from '@matinee/results';
import type { Examined } from './failure-context.ts';
import { type Generalise, withoutIds } from './generated.ts';

export interface Call extends NetworkRecord {
  /** The method and the address, without the ids and build hashes in it. */
  endpoint: string;
  /** For a person, such as `POST /api/orders`. */
  label: string;
  path: string;
  isOwn: boolean;
}

export const isData = ({ resourceType }: Call): boolean =>
  /^(fetch|xhr|eventsource)$/.test(resourceType);

/** `/orders/17` and `/orders/18` are one endpoint, as are `app-3f9a1c2b.js` and its next build. */
export function template(path: string): string {
  return (
    withoutIds(path.replace(/[.-][\w-]{8}(?=\.(m?js|css)$)/, '.*'))
      .replaceAll(/(?<![a-z\d])\d+(?![a-z\d])/gi, '*')
      // An app numbers a slug that is taken: `/story` and `/story-2`.
      .replaceAll(/(?<=[\w*])(-\*)+/g, '')
  );
}

/** A run's requests. The app's own are named by path, so that two deployments can be compared. */
export function callsOf(run: Examined | undefined, generalise: Generalise): Call[] {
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
      endpoint: `${entry.method} ${host}${template(generalise(url.pathname))}`,
      label: `${entry.method} ${host && url.host}${url.pathname.slice(0, 120)}`,
      path: url.pathname,
      outline: entry.outline && withoutDataKeys(entry.outline, generalise),
      isOwn: url.hostname === site || url.hostname.endsWith(`.${site}`),
    };
  });
}

/** A reply may be keyed by what the test entered. */
function withoutDataKeys({ fields, isWhole }: Outline, generalise: Generalise): Outline {
  const kept = Object.entries(fields).filter(([path]) => generalise(path) === path);
  return { fields: Object.fromEntries(kept), isWhole };
}

export function byEndpoint(calls: Call[]): Map<string, Call[]> {
  const grouped = new Map<string, Call[]>();
  for (const call of calls)
    if (grouped.get(call.endpoint)?.push(call) === undefined) grouped.set(call.endpoint, [call]);
  return grouped;
}

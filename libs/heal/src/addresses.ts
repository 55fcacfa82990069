// Puts a request in terms that hold from one run to the next.
import type { Address } from './effect.ts';
import { bodyEntries, fieldsOf, idsIn } from './fields.ts';
import { anyText, digestOf, generalised, withoutIds, withoutValues } from './generalising.ts';

/** What the run knows of the addresses that it sees. */
export interface Surroundings {
  isOwnSite: (url: string) => boolean;
  baseUrl?: string;
  /** What the test typed, and what its variables stood for. */
  values: string[];
}

interface Sent {
  url: string;
  headers?: Record<string, string>;
  body?: string;
}

const decoded = (path: string): string =>
  new URLSearchParams(`p=${path.replaceAll('&', '%26').replaceAll(/%2F/gi, ' ')}`).get('p') ?? path;

function idsOf(text: string): string {
  const numbers = text.replaceAll(/\/v\d+/g, '').match(/\w*\d\w*/g) ?? [];
  const areDigits = numbers.length > 0 && numbers.every(({ length }) => length === 1);
  return areDigits ? numbers.join(' ') : `#${digestOf(text)}`;
}

export function addressOf(
  { url: given, headers = {}, body = '' }: Sent,
  { isOwnSite, baseUrl = '', values }: Surroundings,
): Address {
  const url = new URL(given);
  const [route = '', routeQuery] = url.hash.split('?');
  const base = URL.parse(baseUrl)?.pathname.replace(/\/$/, '') ?? '';
  const own = url.pathname.startsWith(`${base}/`) ? url.pathname.slice(base.length) : url.pathname;
  const written = decoded(own.replace(/;.*/, '') + route.replace(/^#$|=.*/, '')).slice(0, 300);
  const path = generalised(written, values).replace(/^\/+/, '/');
  const entries = [...url.searchParams, ...new URLSearchParams(routeQuery), ...bodyEntries(body)];
  const fields = fieldsOf(entries, headers, values);
  const ids = [...(path.includes('*') ? [written] : []), ...idsIn(entries)];
  return {
    path: isOwnSite(given) ? path : `//${withoutIds(url.hostname)}${path}`,
    fields: fields.length > 0 ? fields : undefined,
    ids: ids.length > 0 ? idsOf(withoutValues(ids.join(' ').slice(0, 2000), values)) : undefined,
    // Some engines report no body that holds a file.
    isUnread: (body === '' && headers['content-type']?.startsWith('multipart/')) || undefined,
  };
}

/** No route is named with a space or a quote, so such a segment is the title of a record. */
const isTitle = (segment: string): boolean => /[ '"%$]|^\{text\}$/.test(segment);

/** Unless `isStrict`, `{text}` stands for any text within one segment, and one title for another. */
export function fits(kept: string, now: string, isStrict = true): boolean {
  const [patterns = [], segments = []] = [kept, now].map((path) =>
    path.replace(/(.)\/$/, '$1').split('/'),
  );
  const fitsLoosely = (pattern: string, segment: string): boolean => {
    const [start = '', ...rest] = pattern.split(anyText);
    const end = rest.at(-1);
    if (isTitle(pattern) && isTitle(segment)) return true;
    return (
      end !== undefined &&
      segment.startsWith(start) &&
      segment.slice(start.length + 1).endsWith(end)
    );
  };
  return (
    patterns.length === segments.length &&
    patterns.every(
      (pattern, at) =>
        pattern === segments[at] || (!isStrict && fitsLoosely(pattern, segments[at] ?? '')),
    )
  );
}

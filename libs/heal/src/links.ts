import { overlap, wordsOf } from './words.ts';

interface Destination {
  host: string;
  path: string;
  query: URLSearchParams;
}

const tracking = /^(utm_.*|ref_?|src|source|from|cid|gclid|fbclid|lnk|trk)$/i;

/** Nothing for a link that only runs a script. */
function destinationOf(href: string | undefined): Destination | undefined {
  const url = href && !/#$|^javascript:/.test(href) && URL.parse(href, 'http://own.invalid');
  if (!url) return undefined;
  const path = url.pathname.replace(/(\/index)?\.(html?|php|aspx?|jsp)$/, '').replace(/\/$/, '');
  return {
    host: url.hostname.replace(/^www\./, ''),
    path: (path + url.hash).toLowerCase(),
    query: new URLSearchParams([...url.searchParams].filter(([name]) => !tracking.test(name))),
  };
}

/** 1 for the same destination. Nothing unless both lead somewhere. */
export function linkLikeness(before?: string, now?: string): number | undefined {
  const [a, b] = [destinationOf(before), destinationOf(now)];
  if (!a || !b) return undefined;
  if (a.host === b.host && a.path === b.path) {
    if (String(a.query) === String(b.query)) return 1;
    const differs = [...a.query].some(([name, value]) => (b.query.get(name) ?? value) !== value);
    return differs ? 0.7 : 0.9;
  }
  const partsOf = ({ host, path }: Destination): string[] => [
    ...host.split('.').slice(0, -2),
    ...wordsOf(path),
  ];
  return 0.7 * overlap(partsOf(a), partsOf(b));
}

export const leadsSomewhere = (href?: string): boolean => destinationOf(href) !== undefined;

export function leadsHome(href?: string): boolean {
  const to = destinationOf(href);
  return (
    to !== undefined &&
    /^(\/[a-z]{2}([-_][a-z]{2})?)?$|\/home$/.test(to.path) &&
    to.query.size === 0
  );
}

/** Such as `/orders/17` and `/orders/18`. */
export function isAnotherRecord(before = '', now = ''): boolean {
  const shapeOf = (text: string): string => text.replaceAll(/\d+/g, '0');
  const [a, b] = [before, now].map((href) => {
    const to = destinationOf(href);
    return to ? `${to.host}${to.path}?${to.query.toString()}` : '';
  });
  return a !== b && shapeOf(a ?? '') === shapeOf(b ?? '');
}

import type { ConsoleRecord } from '@matinee/results';
import { fading, firstLine, gist, type Inquiry, type Suspect } from './inquiry.ts';

/** The browser's own remark on a request, which the network's records tell better. */
const isEcho = ({ text }: ConsoleRecord): boolean => text.startsWith('Failed to load resource');
const isBlocked = ({ text }: ConsoleRecord): boolean =>
  /Content.Security.Policy|CORS policy|Mixed Content/.test(text);

/** Errors in the page's console that the last pass didn't have. */
export function consoleSuspects(inquiry: Inquiry): Suspect[] {
  const before = inquiry.lastPass?.records?.console.entries;
  const known = new Set(before?.map(({ text }) => gist(text)));
  return (inquiry.failure.records?.console.entries ?? []).flatMap((entry): Suspect[] => {
    const { level, text, step, laterSteps = [], uncaught, source } = entry;
    if (level !== 'error' || isEcho(entry) || known.has(gist(text))) return [];
    const place = [step, ...laterSteps].findLast((at) => inquiry.distanceOf(at) !== undefined);
    const distance = inquiry.distanceOf(place ?? step);
    if (distance === undefined) return [];
    const origin = source ?? /\n\s+at (.+)/.exec(text)?.[1];
    const weight = uncaught ? 78 : isBlocked(entry) ? 76 : 54;
    return [
      {
        kind: 'script',
        headline: `The page ${before ? 'now ' : ''}${uncaught ? 'throws' : 'logs the error'} ${firstLine(text)}`,
        identity: gist(text),
        weight: weight - fading(distance) - (before ? 0 : 30),
        evidence: [
          ...inquiry.during(place),
          ...(origin ? [`At ${firstLine(origin)}`] : []),
          ...(before ? ["The last pass didn't have it"] : []),
        ],
      },
    ];
  });
}

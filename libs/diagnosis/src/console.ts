import type { ConsoleRecord } from '@matinee/results';
import {
  fading,
  firstLine,
  gist,
  type FailureContext,
  type PossibleCause,
} from './failure-context.ts';

/** The browser's own remark on a request, which the network's records tell better. */
const isEcho = ({ text }: ConsoleRecord): boolean => text.startsWith('Failed to load resource');
const isBlocked = ({ text }: ConsoleRecord): boolean =>
  /Content.Security.Policy|CORS policy|Mixed Content/.test(text);

/** Errors in the page's console that the last pass didn't have. */
export function consoleSuspects(context: FailureContext): PossibleCause[] {
  const before = context.lastPass?.records?.console.entries;
  const known = new Set(before?.map(({ text }) => gist(text)));
  return (context.failure.records?.console.entries ?? []).flatMap((entry): PossibleCause[] => {
    const { level, text, step, laterSteps = [], uncaught, source } = entry;
    if (level !== 'error' || isEcho(entry) || known.has(gist(text))) return [];
    const place = [step, ...laterSteps].findLast((at) => context.distanceOf(at) !== undefined);
    const distance = context.distanceOf(place ?? step);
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
          ...context.during(place),
          ...(origin ? [`At ${firstLine(origin)}`] : []),
          ...(before ? ["The last pass didn't have it"] : []),
        ],
      },
    ];
  });
}

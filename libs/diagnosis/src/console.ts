import type { ConsoleRecord } from '@matinee/results';
import type { Chain } from './chain.ts';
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
export function consoleSuspects(context: FailureContext, chain: Chain): PossibleCause[] {
  const before = context.lastPass?.records?.console.entries;
  const known = new Set(before?.map(({ text }) => gist(context.generalisePass(text))));
  return (context.failure.records?.console.entries ?? []).flatMap((entry): PossibleCause[] => {
    const { level, text, step, laterSteps = [], uncaught, source } = entry;
    if (level !== 'error' || isEcho(entry) || known.has(context.gist(text))) return [];
    const place = [step, ...laterSteps].findLast((at) => context.distanceOf(at) !== undefined);
    const distance = context.distanceOf(place ?? step);
    if (distance === undefined) return [];
    const origin = source ?? /\n\s+at (.+)/.exec(text)?.[1];
    const weight = uncaught ? 78 : isBlocked(entry) ? 76 : 54;
    return [
      chain.weighMessage(entry.atMs, {
        kind: 'script',
        headline: `The page ${before ? 'now ' : ''}${uncaught ? 'throws' : 'logs the error'} ${firstLine(text)}`,
        identity: context.gist(text),
        weight: weight - fading(distance) - (before ? 0 : 30),
        evidence: [
          ...context.during(place),
          ...(origin ? [`At ${firstLine(origin)}`] : []),
          ...(before ? ["The last pass didn't have it"] : []),
        ],
      }),
    ];
  });
}

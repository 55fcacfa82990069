import type { Recognition } from '@matinee/replay';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import { probeElementOf, placeOf } from './finding.ts';
import type { WebSession } from './session.ts';

export function recognitionOf(session: WebSession): Recognition {
  const unlessGone = <Value>(work: () => Promise<Value>): Promise<Value | undefined> =>
    unlessInterrupted(work(), ignore);
  return {
    sight: (element, target) =>
      unlessGone(async () => {
        const { world, ref } = probeElementOf(session.tab, element);
        return world.call('sight', ref, target);
      }),
    healCandidates: (target, alternates) =>
      unlessGone(async () =>
        (await placeOf(session.tab, target))?.world.call('healCandidates', target, alternates),
      ),
    name: ({ ref }, missing) =>
      unlessGone(async () => {
        const place = await placeOf(session.tab, missing);
        const naming = await place?.world.call('nameCandidate', ref, missing);
        if (!place || !naming) return undefined;
        const { x, y, scale } = place;
        const { box } = naming;
        const size = { width: box.width * scale, height: box.height * scale };
        return { ...naming, box: { x: x + box.x * scale, y: y + box.y * scale, ...size } };
      }),
  };
}

import type { Recognition } from '@matinee/replay';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import { askAbout, placeOf } from './finding.ts';
import { boxInTab } from './placement.ts';
import type { WebSession } from './session.ts';

export function recognitionOf(session: WebSession): Recognition {
  const unlessGone = <Value>(work: () => Promise<Value>): Promise<Value | undefined> =>
    unlessInterrupted(work(), ignore);
  return {
    sight: (element, target) =>
      askAbout(session.tab, element, ({ world, ref }) => world.call('sight', ref, target)),
    healCandidates: (target, alternates) =>
      unlessGone(async () =>
        (await placeOf(session.tab, target))?.world.call('healCandidates', target, alternates),
      ),
    name: ({ ref }, missing) =>
      unlessGone(async () => {
        const place = await placeOf(session.tab, missing);
        const naming = await place?.world.call('nameCandidate', ref, missing);
        return place && naming && { ...naming, box: boxInTab(naming.box, place) };
      }),
  };
}

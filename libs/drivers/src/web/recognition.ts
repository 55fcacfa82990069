import type { EffectsSeen, Recognition, Watch } from '@matinee/replay/recognition';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import { askAbout, placeOf } from './finding.ts';
import { boxInTab } from './placement.ts';
import type { WebSession } from './session.ts';
import type { WebTab } from './tab.ts';
import { inKnownFrames } from './work.ts';
import type { World } from './world.ts';

async function observe(tab: WebTab, watch: Watch): Promise<EffectsSeen | undefined> {
  if (tab.isSpent || tab.isUnused) return undefined;
  const ask = (world: World): Promise<EffectsSeen> => world.call('observe', watch);
  const [top, frames] = await Promise.all([tab.mainWorld().then(ask), inKnownFrames(tab, ask)]);
  const all = [top, ...frames].filter((each) => each !== undefined);
  return {
    requests: all.flatMap(({ requests }) => requests),
    background: all.flatMap(({ background }) => background),
    timerAgesMs: all.flatMap(({ timerAgesMs }) => timerAgesMs),
    opened: all.flatMap(({ opened }) => opened),
  };
}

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
    effects: {
      observe: (watch) => unlessGone(() => observe(session.tab, watch)),
      stillness: (target) =>
        unlessGone(async () => (await placeOf(session.tab, target))?.world.call('stillness')),
      labelLeftAt: (element, path, otherPaths) =>
        askAbout(session.tab, element, ({ world, ref }) =>
          world.call('labelLeftAt', ref, path, otherPaths),
        ),
    },
  };
}

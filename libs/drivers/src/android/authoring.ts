import { isDeepStrictEqual } from 'node:util';
import { type Authoring, type Contents, deviceTab, Unsupported } from '@matinee/replay';
import { focusedField } from './actions.ts';
import type { Gestures } from './gestures.ts';
import { described, handleOf, isNotable, nodesOf, rankFor, viewAt } from './inspector.ts';
import type { Phone } from './phone.ts';
import { resolve } from './query.ts';
import { isShown, type Screen } from './tree.ts';
import { nameOf, takesTouches, wordsOf } from './views.ts';

const notOnDevice = (what: string): Promise<never> =>
  Promise.reject(
    new Unsupported(
      `${what} is a browser's, and doesn't apply to a device. Read its elements or its text.`,
    ),
  );

export function authoringOf(phone: Phone, gestures: Gestures): Authoring {
  const nothing = (): Promise<undefined> => Promise.resolve(undefined);
  // A dialog that says the app has stopped has to be seen, so that someone can close it.
  const look = (): Promise<Screen> => phone.screen({ evenIfStopped: true });
  return {
    observe(listener) {
      gestures.report = (gesture) => listener({ ...gesture, ...deviceTab });
      return nothing();
    },
    ready: nothing,
    settle: nothing,
    choose: nothing,
    compose: nothing,
    async survey({ query, limit }) {
      const screen = await look();
      const ranked = screen.views.filter(isNotable).flatMap((view) => {
        const rank = query === undefined ? 0 : rankFor(query, view);
        return rank === undefined ? [] : { view, rank };
      });
      const best = ranked.toSorted((a, b) => a.rank - b.rank).slice(0, limit);
      return {
        elements: best.map(({ view, rank }) => ({
          ...described(screen, view),
          rank,
          handle: handleOf(view),
        })),
        total: ranked.length,
      };
    },
    async read<Kind extends keyof Contents>(kind: Kind) {
      if (kind !== 'text') return notOnDevice('This way to read a page');
      const lines = (await look()).views.filter(isShown).map(wordsOf).filter(Boolean);
      return [lines.join('\n') as Contents[Kind]];
    },
    tree: async () => (await look()).views.filter(({ parent }) => !parent).flatMap(nodesOf),
    async recall(handle) {
      const screen = await look();
      const view = screen.views.find((each) => isNotable(each) && handleOf(each) === handle);
      return view ? described(screen, view) : 'gone';
    },
    locators: () => notOnDevice('CSS'),
    async elementAt(point) {
      const screen = await look();
      const view = viewAt(screen, point);
      return view && described(screen, view);
    },
    async describe(target, box) {
      const screen = await look();
      const view =
        target === undefined
          ? focusedField(screen)
          : resolve(screen, target).picked.find((each) => isDeepStrictEqual(each.box, box));
      return view && described(screen, view);
    },
    async controlsCalled(words) {
      const screen = await look();
      return screen.views
        .filter((view) => isShown(view) && takesTouches(view) && nameOf(view) === words)
        .slice(0, 5)
        .map((view) => described(screen, view));
    },
  };
}

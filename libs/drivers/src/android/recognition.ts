import type { ElementSnapshot, Traits } from '@matinee/heal';
import type { Recognition } from '@matinee/replay';
import type { Target } from '@matinee/steps';
import { viewFor } from './actions.ts';
import { namingOf, ownQueries } from './naming.ts';
import type { Phone } from './phone.ts';
import { onlyMatch } from './query.ts';
import {
  collapse,
  descendantsOf,
  isShown,
  isWithin,
  lineOf,
  middleOf,
  type Screen,
  type View,
} from './tree.ts';
import {
  nameOf,
  refOf,
  roleOf,
  rowOf,
  shortId,
  simpleClass,
  takesTouches,
  textsIn,
  wordsOf,
} from './views.ts';

const maxOthers = 40;

const scopeOf = (target: Target): Target | undefined =>
  typeof target === 'string' ? undefined : target.scope;

/** The words on a button stand for the button. */
function controlAround(view: View): View {
  const control = lineOf(view).find(takesTouches);
  return control && textsIn(control).length <= 1 ? control : view;
}

function candidatesIn(screen: Screen, container?: View): View[] {
  return (container ? descendantsOf(container) : screen.views).filter(
    (view) =>
      isShown(view) &&
      controlAround(view) === view &&
      (takesTouches(view) || wordsOf(view) !== '' || view.description !== ''),
  );
}

function traitsOf({ views }: Screen, view: View): Traits {
  const { x, y, width, height } = view.box;
  const middle = middleOf(view.box);
  const distance = ({ box }: View): number =>
    Math.hypot(middleOf(box).x - middle.x, middleOf(box).y - middle.y);
  const worded = views.filter(
    (other) => isShown(other) && wordsOf(other) && !isWithin(other, view),
  );
  const row = rowOf(view);
  const brief = (text: string | undefined): string | undefined => text?.slice(0, 200) || undefined;
  // The scorer's distances are in CSS pixels, of which a phone is about 400 wide.
  const scale = 400 / Math.min(views[0]?.box.width || 400, views[0]?.box.height || 400);
  return {
    tag: simpleClass(view),
    role: roleOf(view) || undefined,
    label: brief(nameOf(view)),
    text: view.description ? brief(textsIn(view).join(' ')) : undefined,
    id: brief(shortId(view)),
    heading: brief(worded[0] && wordsOf(worded[0])),
    neighbours: brief(
      collapse(
        worded
          .toSorted((a, b) => distance(a) - distance(b))
          .slice(0, 4)
          .map(wordsOf)
          .join(' '),
      ),
    ),
    row:
      row && row !== view
        ? textsIn(row)
            .filter((text) => !textsIn(view).includes(text))
            .slice(0, 20)
            .map((text) => text.slice(0, 200))
        : undefined,
    isInList: row && row !== view ? true : undefined,
    box: [x, y, width, height].map((side) => Math.round(side * scale)),
    path: lineOf(view)
      .toReversed()
      .map((part) => `/${simpleClass(part)}[${part.path.split('.').at(-1)}]`)
      .join(''),
  };
}

export function snapshotOf(screen: Screen, match: View, target: Target): ElementSnapshot {
  const view = controlAround(match);
  const scope = scopeOf(target);
  const others = candidatesIn(screen, scope === undefined ? undefined : onlyMatch(screen, scope));
  return {
    element: traitsOf(screen, view),
    alternates: ownQueries(view)
      .filter((query) => onlyMatch(screen, { ...query, scope }) === view)
      .slice(0, 3),
    others: others
      .filter((other) => other !== view)
      .slice(0, maxOthers)
      .map((other) => traitsOf(screen, other)),
  };
}

export function recognitionOf(phone: Phone): Recognition {
  return {
    async sight(element, target) {
      const screen = await phone.screen();
      const view = viewFor(screen, element);
      return view && snapshotOf(screen, view, target);
    },
    async healCandidates(target, alternates) {
      const screen = await phone.screen();
      const scope = scopeOf(target);
      const container = scope === undefined ? undefined : onlyMatch(screen, scope);
      const isBusy = screen.views.some((view) => isShown(view) && roleOf(view) === 'progressbar');
      const isAway =
        phone.app !== undefined && !screen.views.some((view) => view.package === phone.app);
      return {
        candidates: candidatesIn(screen, container).map((view) => ({
          ...traitsOf(screen, view),
          ref: refOf(view),
        })),
        alternates: alternates.flatMap((alternate) => {
          const match = typeof alternate === 'object' && onlyMatch(screen, { ...alternate, scope });
          return match ? { ref: refOf(controlAround(match)), target: alternate } : [];
        }),
        busy: isAway
          ? 'the app is not in front'
          : isBusy
            ? 'the app shows that it is busy'
            : undefined,
        isUnscoped: scope !== undefined && !container,
      };
    },
    async name({ ref }, missing) {
      const screen = await phone.screen();
      const view = screen.views.find((each) => refOf(each) === ref);
      if (!view) return undefined;
      const scope = scopeOf(missing);
      const within =
        scope === undefined
          ? undefined
          : ownQueries(view).find((query) => onlyMatch(screen, { ...query, scope }) === view);
      return {
        target: within ?? namingOf(screen, view).target,
        isScoped: within !== undefined,
        box: view.box,
      };
    },
  };
}

import { isDeepStrictEqual } from 'node:util';
import {
  type Actions,
  type Obstacle,
  type Outcome,
  type Point,
  type ScrollRequest,
  type UiElement,
  Unsupported,
} from '@matinee/replay';
import { putKeyboardAway, setFocusedText } from './keys.ts';
import type { Phone } from './phone.ts';
import { directionOf, strokeAcross, touch } from './touch.ts';
import {
  descendantsOf,
  is,
  isShown,
  isWithin,
  lineOf,
  middleOf,
  type Screen,
  type View,
} from './tree.ts';
import {
  controlOf,
  elementOf,
  isEnabled,
  previewOf,
  refOf,
  rowOf,
  takerAt,
  textsIn,
} from './views.ts';

const focusMs = 2000;
const maxSwipesToEnd = 200;
const replaced: Obstacle = { obstacle: 'the app keeps replacing it' };

export const viewFor = ({ views }: Screen, { ref }: UiElement): View | undefined =>
  views.find((view) => refOf(view) === ref);

export const focusedField = ({ views }: Screen): View | undefined =>
  views.findLast((view) => is(view, 'focused') && controlOf(view) === 'text');

export const rowTextOf = (view: View): string => textsIn(rowOf(view) ?? view).join(' ');

/** Looks again, and gives the point to touch if the element stands still there and would get it. */
export async function aimAt(
  phone: Phone,
  element: UiElement,
  position?: Point,
): Promise<Point | Obstacle> {
  await putKeyboardAway(phone);
  const screen = await phone.screen();
  const view = viewFor(screen, element);
  // A list gives its views to other rows as it moves.
  if (!view || elementOf(view).name !== element.name || phone.rows.get(element) !== rowTextOf(view))
    return replaced;
  if (!isDeepStrictEqual(view.box, element.box)) return { obstacle: 'it is still moving' };
  if (!isEnabled(view)) return { obstacle: 'it is disabled' };
  const { x, y, width } = view.box;
  const middle = middleOf(view.box);
  const points = position
    ? [{ x: x + position.x, y: y + position.y }]
    : [
        middle,
        ...[0.2, 0.8, 0.05].map((share) => ({ ...middle, x: Math.floor(x + width * share) })),
      ];
  const coverAt = (point: Point): View | undefined => {
    const taker = takerAt(screen, point);
    const isDrawnOver = taker && screen.views.indexOf(taker) > screen.views.indexOf(view);
    // A button inside a row would be an accident, unless the test names that spot or it fills the row.
    const isMeant =
      taker && isWithin(taker, view) && (position !== undefined || !is(view, 'clickable'));
    return isDrawnOver && !isMeant ? taker : undefined;
  };
  const cover = points[0] && coverAt(points[0]);
  const clear = points.find((point) => !coverAt(point));
  if (clear) return clear;
  return cover && !isWithin(cover, view)
    ? { obstacle: `it is covered by ${previewOf(cover)}` }
    : middle;
}

export async function press(
  phone: Phone,
  element: UiElement,
  holdMs?: number,
  position?: Point,
  times = 1,
): Promise<Outcome> {
  const from = await aimAt(phone, element, position);
  if ('obstacle' in from) return from;
  for (let count = 0; count < times; count++) await touch(phone, { from, holdMs });
  return undefined;
}

/** Gives the field once it has the focus, so that text never goes to another. */
export async function focus(phone: Phone, element: UiElement): Promise<View | Obstacle> {
  const focused = async (): Promise<View | undefined> => {
    const screen = await phone.screen();
    const field = focusedField(screen);
    if (!field || refOf(field) === element.ref) return field;
    // The keyboard can change the layout, and with it the field's place in the tree.
    const hasOwnId =
      field.id !== '' &&
      !rowOf(field) &&
      !screen.views.some((view) => view !== field && view.id === field.id && controlOf(view));
    return hasOwnId && element.ref.endsWith(` ${field.id}`) ? field : undefined;
  };
  if (element.control !== 'text') return { obstacle: `${element.preview} is not a field` };
  if (!element.enabled) return { obstacle: 'it is disabled' };
  let field = await focused();
  const obstacle = field ? undefined : await press(phone, element);
  if (obstacle) return obstacle;
  for (const until = performance.now() + focusMs; !field && performance.now() < until;)
    field = await focused();
  return field ?? { obstacle: "it doesn't take the focus", begun: true };
}

function scrollerFor(screen: Screen, view: View | undefined): View | undefined {
  const areaOf = ({ box }: View): number => box.width * box.height;
  const scrolls = (each: View): boolean => isShown(each) && is(each, 'scrollable');
  const largest = (views: View[]): View | undefined =>
    views.filter(scrolls).toSorted((a, b) => areaOf(b) - areaOf(a))[0];
  if (!view) return largest(screen.views);
  return largest([view, ...descendantsOf(view)]) ?? lineOf(view).find(scrolls);
}

export async function scroll(
  phone: Phone,
  pick: (screen: Screen) => View | Obstacle | undefined,
  move: ScrollRequest['move'],
): Promise<Obstacle | { moved: boolean }> {
  await putKeyboardAway(phone);
  let screen = await phone.screen();
  const view = pick(screen);
  if (view && 'obstacle' in view) return view;
  const scroller = scrollerFor(screen, view);
  if (!scroller) return { moved: false };
  const by =
    typeof move === 'object'
      ? { x: -(move.x ?? 0), y: -(move.y ?? 0) }
      : { x: 0, y: move === 'top' ? 1 : -1 };
  let left = typeof move === 'object' ? Math.max(Math.abs(by.x), Math.abs(by.y)) : Infinity;
  let moved = false;
  for (let swipes = move === 'page' ? 1 : maxSwipesToEnd; swipes > 0 && left >= 1; swipes--) {
    const { from, to = from } = strokeAcross(scroller.box, directionOf(by), left);
    await touch(phone, { from, to, moveMs: 300, restMs: 150 });
    left -= Math.hypot(to.x - from.x, to.y - from.y);
    const before = screen;
    screen = await phone.screen();
    if (screen.source === before.source) break;
    moved = true;
  }
  return { moved };
}

export function actionsOf(phone: Phone): Actions {
  const lacks = (what: string) => (): never => {
    throw new Unsupported(`This step needs the capability "${what}", which a device lacks`);
  };
  let grabbed: Point | undefined;
  return {
    click(element, { position, count, button = 'left', modifiers = [] } = {}) {
      if (button !== 'left' || modifiers.length > 0) lacks('mouse')();
      return press(phone, element, undefined, position, count);
    },
    hover: lacks('mouse'),
    select: lacks('select'),
    async focus(element) {
      const field = await focus(phone, element);
      return 'obstacle' in field ? field : undefined;
    },
    async fill(element, text) {
      const field = await focus(phone, element);
      if ('obstacle' in field) return field;
      await setFocusedText(phone, text);
      phone.filled.set(element.ref, text).set(refOf(field), text);
      return undefined;
    },
    async grab(element, position) {
      const point = await aimAt(phone, element, position);
      if ('obstacle' in point) return point;
      grabbed = point;
      return undefined;
    },
    async drop({ box }, position) {
      const to = position ? { x: box.x + position.x, y: box.y + position.y } : middleOf(box);
      if (grabbed) await touch(phone, { from: grabbed, to, holdMs: 800, moveMs: 600, restMs: 200 });
      return undefined;
    },
    abortDrag: () => Promise.resolve(),
    // The tree holds only what is on the screen.
    scrollIntoView: () => Promise.resolve(undefined),
    scroll: (element, { move }) =>
      scroll(phone, (screen) => element && (viewFor(screen, element) ?? replaced), move),
  };
}

// Describes a screen's views for someone who writes a test.
import type { NamedElement, PageNode, Point } from '@matinee/replay';
import { rowTextOf } from './actions.ts';
import { namingOf } from './naming.ts';
import { collapse, holds, is, isShown, lineOf, type Screen, type View } from './tree.ts';
import {
  controlOf,
  isActionable,
  isEnabled,
  nameOf,
  originOf,
  refOf,
  roleOf,
  rowOf,
  shortId,
  simpleClass,
  takerAt,
  takesTouches,
  textsIn,
  wordsOf,
} from './views.ts';

export const secretNameOf = (view: View): string | undefined =>
  is(view, 'password') ? 'PASSWORD' : undefined;

export const isNotable = (view: View): boolean =>
  isShown(view) && (isActionable(view) || wordsOf(view) !== '' || view.description !== '');

export function described(screen: Screen, view: View): NamedElement {
  const control = controlOf(view);
  const secretName = secretNameOf(view);
  const anchor = namingOf(screen, view, false);
  return {
    ...namingOf(screen, view),
    anchor: anchor.uniqueness === 'unique' ? anchor.target : undefined,
    tag: simpleClass(view),
    role: roleOf(view) || undefined,
    label: is(view, 'scrollable') ? collapse(view.description) : nameOf(view).slice(0, 200),
    text: textsIn(view).join(' ').slice(0, 2000),
    control,
    value: control === 'text' && !secretName ? view.text : undefined,
    secretName,
    checked: control === 'toggle' ? is(view, 'checked') : undefined,
    enabled: isEnabled(view),
    clickable: takesTouches(view),
    scrollable: is(view, 'scrollable'),
    box: view.box,
    origin: originOf(view),
  };
}

/** What a person means by a touch here: the words under the finger, else the control that takes it. */
export function viewAt(screen: Screen, point: Point): View | undefined {
  const taker = takerAt(screen, point);
  const hit = screen.views.findLast((view) => isNotable(view) && holds(view, point));
  const isItsLabel =
    hit && taker && lineOf(hit).includes(taker) && !controlOf(taker) && wordsOf(hit) !== '';
  return (
    (isItsLabel ? hit : taker) ??
    hit ??
    screen.views.findLast((view) => isShown(view) && holds(view, point))
  );
}

/** Lower is better: its text, then its description, then its id and its class. */
export function rankFor(query: string, view: View): number | undefined {
  const wanted = query.trim().toLowerCase();
  const texts = [wordsOf(view), view.description, view.hint, shortId(view), view.className].map(
    (text) => text.toLowerCase(),
  );
  const rank = [
    ...texts.map((text) => text === wanted),
    ...texts.map((text) => text.includes(wanted)),
    roleOf(view) === wanted,
  ].indexOf(true);
  return rank < 0 ? undefined : rank;
}

/** Views have no identity, so a handle holds all that must stay the same for it to be the same one. */
export const handleOf = (view: View): string =>
  JSON.stringify([
    refOf(view),
    takesTouches(view) && nameOf(view),
    rowOf(view) && rowTextOf(view),
    lineOf(view)
      .map(({ id }) => id)
      .join(''),
  ]);

export function nodesOf(view: View): PageNode[] {
  const children = view.children.flatMap(nodesOf);
  if (!isNotable(view)) return children;
  const control = controlOf(view);
  const isLeaf =
    !is(view, 'scrollable') && children.every((child) => !child.role) && children.length <= 1;
  const name = isLeaf ? nameOf(view) : collapse(view.description);
  const states = [
    is(view, 'checked') && 'checked',
    !isEnabled(view) && 'disabled',
    is(view, 'selected') && 'selected',
    is(view, 'scrollable') && 'scrollable',
    is(view, 'password') && (view.text ? 'password filled' : 'password'),
  ];
  return [
    {
      handle: handleOf(view),
      role: roleOf(view) || (is(view, 'scrollable') ? 'region' : undefined),
      name,
      hint: name || !view.id ? undefined : `#${shortId(view)}`,
      isControl: takesTouches(view),
      value: control === 'text' && !is(view, 'password') ? view.text : undefined,
      states: states.filter((state) => state !== false),
      children: isLeaf ? [] : children,
    },
  ];
}

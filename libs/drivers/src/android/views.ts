// What a view is to a person, in the terms that every engine shares.
import type { ControlKind, Point, UiElement } from '@matinee/replay';
import { androidRoles, namesPasswordField } from '@matinee/steps';
import {
  collapse,
  descendantsOf,
  holds,
  is,
  isShown,
  lineOf,
  type Screen,
  type View,
} from './tree.ts';

const roles = Object.entries(androidRoles);

export const simpleClass = ({ className }: View): string =>
  className.slice(className.lastIndexOf('.') + 1);
export const shortId = ({ id }: View): string => id.slice(id.indexOf('/') + 1);

export function roleOf(view: View): string {
  const role = roles.find(([, classes]) => classes.test(simpleClass(view)))?.[0];
  if (role) return role;
  if (is(view, 'checkable')) return 'checkbox';
  if (is(view, 'clickable')) return 'button';
  return view.className.includes('Image') ? 'img' : '';
}

export function controlOf(view: View): ControlKind | undefined {
  if (roleOf(view) === 'textbox') return 'text';
  return is(view, 'checkable') ? 'toggle' : undefined;
}

export const takesTouches = (view: View): boolean =>
  is(view, 'clickable') || is(view, 'long-clickable') || controlOf(view) !== undefined;

export const isActionable = (view: View): boolean => takesTouches(view) || is(view, 'scrollable');

/** Its own words, which for a field are not what was typed into it. */
export const wordsOf = (view: View): string =>
  view.text === '' || controlOf(view) === 'text' ? '' : collapse(view.text);

export const textsIn = (view: View): string[] =>
  [view, ...descendantsOf(view)].filter(isShown).map(wordsOf).filter(Boolean);

export const nameOf = (view: View): string =>
  collapse(view.description) || collapse(view.hint) || textsIn(view).join(' ');

/** The item of a list that it is in. */
export const rowOf = (view: View): View | undefined =>
  lineOf(view).find(({ parent }) => parent && roleOf(parent) === 'list');

export const isEnabled = (view: View): boolean =>
  [view, lineOf(view).find(takesTouches)].every((part) => part?.attributes.enabled !== 'false');

/** The view that a touch at this point goes to. */
export const takerAt = ({ views }: Screen, point: Point): View | undefined =>
  views.findLast((view) => isShown(view) && takesTouches(view) && holds(view, point));

export const refOf = (view: View): string => `${view.path} ${view.className} ${view.id}`;

/** What a secret can be bound to. */
export const originOf = (view: View): string => `android-app://${view.package}`;

export function previewOf(view: View): string {
  const marks = { id: shortId(view), description: collapse(view.description) };
  const told = Object.entries(marks).flatMap(([name, value]) =>
    value ? ` ${name}="${value}"` : [],
  );
  // Whole words, so that no part of a secret is left for redaction to miss.
  const words = textsIn(view).join(' ').split(' ').slice(0, 8).join(' ');
  return `<${simpleClass(view)}${told.join('')}>${words}`;
}

/** "Show password" takes the view's own mark away, so its words count too. */
export const takesPassword = (view: View): boolean =>
  is(view, 'password') ||
  (controlOf(view) === 'text' &&
    namesPasswordField([shortId(view), view.hint, view.description].join('\n')));

export function elementOf(view: View, attribute?: string): UiElement {
  const control = controlOf(view);
  return {
    ref: refOf(view),
    role: roleOf(view),
    name: nameOf(view),
    preview: previewOf(view),
    text: textsIn(view).join(' '),
    control,
    value: control === 'text' ? view.text : undefined,
    isPassword: takesPassword(view) || undefined,
    attribute:
      attribute !== undefined && Object.hasOwn(view.attributes, attribute)
        ? view.attributes[attribute]
        : undefined,
    checked: control === 'toggle' ? is(view, 'checked') : undefined,
    visible: isShown(view),
    enabled: isEnabled(view),
    box: view.box,
    origin: originOf(view),
  };
}

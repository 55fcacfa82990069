import { collapse } from '@matinee/basics';
import { getAriaRole, getElementAccessibleName, isElementVisible } from 'ivya/utils';
import { isNativeField, kindOf } from '../controls.ts';
import { isPasswordField } from '../password-fields.ts';
import { cachedPerRead } from '../read-cache.ts';
import { isStraightLine } from '../svg.ts';
import { visibleText } from '../text.ts';
import { lineOf, parentOf } from '../tree.ts';

const controlRoles = /^(button|link|checkbox|radio|switch|menuitem(checkbox|radio)?|slider)$/;
const itemRoles = /^(option|tab|treeitem|combobox|textbox|searchbox|spinbutton)$/;

export const roleOf = cachedPerRead((element: Element): string => getAriaRole(element) ?? '');

export const nameOf = (element: Element): string =>
  collapse(getElementAccessibleName(element, false));

export const isEditable = (element: Element | null): element is HTMLElement =>
  element instanceof HTMLElement && element.isContentEditable;

export function isControl(element: Element): boolean {
  return (
    element.matches('a[href], button, input, select, textarea, summary, label') ||
    controlRoles.test(roleOf(element)) ||
    (isEditable(element) && !isEditable(element.parentElement))
  );
}

export const isWidget = cachedPerRead(
  (element: Element): boolean => isControl(element) || itemRoles.test(roleOf(element)),
);

export const hasPointerCursor = (element: Element): boolean =>
  getComputedStyle(element).cursor === 'pointer';

export function isClickable(element: Element): boolean {
  if (isWidget(element)) return !element.matches('label');
  const parent = parentOf(element);
  const startsCursor = hasPointerCursor(element) && !(parent && hasPointerCursor(parent));
  return startsCursor || element.matches('[onclick], [draggable=true], canvas');
}

function isIcon(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width <= 64 && height <= 64;
}

/** What a person means when they point at `hit`: the button, and not the icon inside it. */
export function subjectOf(hit: Element): Element {
  const line = lineOf(hit);
  const drawing = line.find((part) => part instanceof SVGSVGElement && isIcon(part));
  // A line of a grid has no size, and only happens to be under the pointer.
  const hasNoSize = !isElementVisible(hit) || isStraightLine(hit, hit.getBoundingClientRect());
  const paper = hit instanceof SVGElement && hasNoSize ? hit.ownerSVGElement : null;
  const own = drawing ?? paper ?? line.find((part) => !(part instanceof HTMLSlotElement)) ?? hit;
  // An icon inside a tab or a tree's item is often a control of its own.
  const hasText = visibleText(own).shown !== '';
  const widget = line.find(hasText ? isWidget : isControl);
  if (widget) return widget;
  const parent = own.parentElement;
  return parent && !hasText && parent.childElementCount === 1 && isIcon(parent) ? parent : own;
}

/** For a field that takes a password, a name for its secret. */
export function secretNameOf(field: Element): string | undefined {
  if (!isNativeField(field) || kindOf(field) !== 'text') return undefined;
  const label = nameOf(field);
  if (!isPasswordField(field, label)) return undefined;
  const name = label
    .match(/[A-Za-z]+/g)
    ?.join('_')
    .toUpperCase();
  return name && name.length >= 3 && name.length <= 30 ? name : 'PASSWORD';
}

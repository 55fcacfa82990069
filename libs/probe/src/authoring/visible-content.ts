// What a reader of the page is told of: what a person could see, and the controls that they could use.
import { isElementVisible } from 'ivya/utils';
import { kindOf, labelsOf } from '../controls.ts';
import { lineOf } from '../tree.ts';
import { isClearOverItsLook, isSeen, whyUnseen } from '../visibility.ts';

/** Whether the words that lie directly in an element are transparent or clipped away. */
export function hasUnseenWords(element: Element): boolean {
  if (!hasOwnText(element)) return false;
  const box = lineOf(element).find((part) => getComputedStyle(part).display !== 'contents');
  return box !== undefined && whyUnseen(box) !== undefined;
}

export const hasOwnText = (element: Element): boolean =>
  [...element.childNodes].some((node) => node instanceof Text && node.data.trim() !== '');

/** A control that is seen by its label, or by what is drawn under it. */
function hasStandIn(element: Element): boolean {
  if (kindOf(element) === 'toggle' && labelsOf(element).some(isSeen)) return true;
  return (
    isElementVisible(element) && whyUnseen(element) === 'transparent' && isClearOverItsLook(element)
  );
}

export const isShownControl = (element: Element): boolean => isSeen(element) || hasStandIn(element);

/** A control that nobody sees and that takes a click all the same, as one that shows on hover does. */
export const isTransparentControl = (element: Element): boolean =>
  isElementVisible(element) &&
  whyUnseen(element) === 'transparent' &&
  getComputedStyle(element).pointerEvents !== 'none' &&
  !hasStandIn(element);

export const isWithinReach = (element: Element): boolean =>
  isShownControl(element) || isTransparentControl(element);

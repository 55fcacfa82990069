// Each export of this folder replaces what has the same name in the code that is shared with Matinee.
// These replace the probe's locator engine, since Playwright does the finding.
import type { Blocked } from '../../../probe/src/protocol.ts';
import { activeElement, lineOf } from '../../../probe/src/tree.ts';
import {
  type Answer,
  answerEvent,
  askEvent,
  type Question,
} from '../../../probe/src/work/protocol.ts';
import type { Point, UiElement } from '../../../replay/src/driver/element.ts';

/** Whether an element has a box, which is what Playwright means by visible. */
export function isElementVisible(element: Element): boolean {
  if (getComputedStyle(element).display === 'contents')
    return [...element.childNodes].some((child) =>
      child instanceof Element ? isElementVisible(child) : Boolean(child.textContent?.trim()),
    );
  const { width, height } = element.getBoundingClientRect();
  return width > 0 && height > 0 && element.checkVisibility({ visibilityProperty: true });
}

/** Only the roles that change what a step does. */
export function getAriaRole(element: Element): string | undefined {
  const given = element.getAttribute('role')?.trim().split(/\s+/)[0];
  if (given) return given;
  if (element.matches('a[href]')) return 'link';
  if (element.matches('input[type=number]')) return 'spinbutton';
  return element.matches('input[type=radio]') ? 'radio' : undefined;
}

export const getElementAccessibleName = (element: Element, _isHidden: boolean): string =>
  element.ariaLabel ?? '';

export function getAriaCheckedRoles(): string[] {
  return ['checkbox', 'menuitemcheckbox', 'menuitemradio', 'radio', 'switch'];
}

export function getAriaChecked(element: Element): boolean | 'mixed' {
  if (element instanceof HTMLInputElement) return element.indeterminate ? 'mixed' : element.checked;
  return element.ariaChecked === 'mixed' ? 'mixed' : element.ariaChecked === 'true';
}

export function getAriaDisabled(element: Element): boolean {
  const marked = lineOf(element).find((part) => /^(true|false)$/i.test(part.ariaDisabled ?? ''));
  return element.matches(':disabled') || marked?.ariaDisabled?.toLowerCase() === 'true';
}

export function labelElementsOf(element: Element): readonly HTMLLabelElement[] {
  return [...((element as Partial<HTMLInputElement>).labels ?? [])];
}

/** Only Matinee's own finder keeps a cache. */
export function cachedPerRead<Compute>(compute: Compute): Compute {
  return compute;
}

/** What the page has drawn in place of a field that was being typed in. */
export function matchesNow(_ref: string): Element[] | undefined {
  const active = activeElement();
  return active?.matches('input, textarea, [contenteditable]') ? [active] : undefined;
}

export const isStillTheMatch = (_ref: string, element: Element): boolean => element.isConnected;

/** Asks the tracker. A document that runs no scripts has none, and sets nothing off. */
export function ask(question: Question = {}, target: EventTarget = document): Answer {
  let answer: Answer = { pending: [], writes: [], background: [], isBackground: false };
  const hear = (event: Event): void => {
    answer = JSON.parse((event as CustomEvent<string>).detail) as Answer;
  };
  addEventListener(answerEvent, hear);
  const detail = JSON.stringify(question);
  target.dispatchEvent(new CustomEvent(askEvent, { detail, composed: true }));
  removeEventListener(answerEvent, hear);
  return answer;
}

export interface Probe {
  focus: () => Promise<{ isEmpty: boolean; isNative: boolean } | Blocked>;
  focused: () => { element: UiElement; isFrame: boolean };
  focusEditor: () => Promise<{ hadFocus: boolean; selectAll: string } | Blocked>;
  pasteInEditor: () => Promise<Blocked | undefined>;
  copyFromEditor: () => { text: string } | Blocked;
  select: () => { value: string; heading?: string } | Blocked;
  scroll: () => Promise<{ moved: boolean } | { wheelAt: Point; by: Point } | Blocked>;
}

import type { Target } from '@matinee/steps';
import { isElementVisible } from 'ivya/utils';
import type { Blocked } from './protocol.ts';
import { resolve } from './query.ts';

interface Held {
  element: WeakRef<Element>;
  /** What it was last found by. */
  target?: Target;
  rowText?: string;
}

const maxRefs = 5000;
// A ref from an earlier document must not name an element of this one.
export const documentId = Math.random().toString(36).slice(2, 8);
const held = new Map<string, Held>();
const refs = new WeakMap<Element, string>();
let count = 0;

const rowTextOf = (element: Element): string | undefined =>
  element.closest('li, tr, [role=row], [role=listitem]')?.textContent;

export function refOf(element: Element, target?: Target): string {
  const ref = refs.get(element) ?? `${documentId}-${(count += 1)}`;
  refs.set(element, ref);
  held.delete(ref);
  held.set(ref, { element: new WeakRef(element), target, rowText: target && rowTextOf(element) });
  for (const oldest of held.keys()) {
    if (held.size <= maxRefs) break;
    held.delete(oldest);
  }
  return ref;
}

export function elementOf(ref: string): Element | undefined {
  const element = held.get(ref)?.element.deref();
  return element?.isConnected ? element : undefined;
}

export const replaced: Blocked = { obstacle: 'the page keeps replacing it' };

/** What the ref's target matches now. */
export function matchesNow(ref: string): Element[] | undefined {
  const target = held.get(ref)?.target;
  return target === undefined ? undefined : resolve(target).picked;
}

/** Lists reuse their elements for other rows, so an element is checked again just before input. */
export function isStillTheMatch(ref: string, element: Element): boolean {
  const matches = matchesNow(ref) ?? [element];
  if (matches.length === 0) return element.isConnected && !isElementVisible(element);
  return element.isConnected && matches.length === 1 && matches[0] === element;
}

export function isReused(ref: string, element: Element): boolean {
  const before = held.get(ref)?.rowText;
  return before !== undefined && before !== rowTextOf(element);
}

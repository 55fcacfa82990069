// Learns from the page itself which classes and titles tell only of the moment, whatever they are called.
import { lineOf } from '../tree.ts';
import { onTrusted } from './report.ts';

const rowDepth = 5;

const passingClasses = new Set<string>();
const hoverTitled = new WeakSet<Element>();
let observer: MutationObserver | undefined;
/** Until a person does something, a class that is added belongs to the page's setting up. */
let isInUse = false;
let isPointerLatest = false;

const namesIn = (classes: string | null): string[] => classes?.match(/\S+/g) ?? [];

function noteClasses(element: Element, oldValue: string | null): void {
  const before = namesIn(oldValue);
  const added = [...element.classList].filter((name) => !before.includes(name));
  const removed = before.filter((name) => !element.classList.contains(name));
  // An exchange may be a framework that reuses the element for something else.
  if (added.length > 0 && removed.length > 0) return;
  for (const name of [...added, ...removed]) passingClasses.add(name);
}

/** The pointer is on it, or on the row that it is in. */
const isByPointer = (element: Element): boolean =>
  lineOf(element)
    .slice(0, rowDepth)
    .some((part) => part.matches(':hover:not(html, body)'));

function note(records: MutationRecord[]): void {
  if (!isInUse) return;
  const inserted = new Set(records.flatMap(({ addedNodes }) => [...addedNodes]));
  const isNew = (node: Node | null): boolean =>
    node !== null && (inserted.has(node) || isNew(node.parentNode));
  // Only an element's first record has the classes that it began with.
  const firstClasses = new Map<Element, string | null>();
  for (const { target, attributeName, oldValue } of records) {
    if (!attributeName || !(target instanceof Element) || isNew(target)) continue;
    if (attributeName === 'class' && !firstClasses.has(target)) firstClasses.set(target, oldValue);
    if (attributeName === 'title' && !oldValue && isPointerLatest && isByPointer(target))
      hoverTitled.add(target);
  }
  for (const [element, oldValue] of firstClasses) noteClasses(element, oldValue);
}

const catchUp = (): void => note(observer?.takeRecords() ?? []);

/** Whether the page has put this class on an element that was already there, or taken it off one. */
export function comesAndGoes(name: string): boolean {
  catchUp();
  return passingClasses.has(name);
}

/** Whether it got its title as the pointer moved. A replay looks for it before it points at it. */
export function hasHoverTitle(element: Element): boolean {
  catchUp();
  return hoverTitled.has(element);
}

export function watchAttributes(): void {
  const own = (observer = new MutationObserver(note));
  const options = {
    subtree: true,
    childList: true,
    attributeFilter: ['class', 'title'],
    attributeOldValue: true,
  };
  own.observe(document, options);
  for (const type of ['pointerover', 'pointerdown', 'keydown'] as const)
    onTrusted(type, (event) => {
      catchUp();
      isInUse = true;
      isPointerLatest = type === 'pointerover';
      for (const node of event.composedPath())
        if (node instanceof ShadowRoot) own.observe(node, options);
    });
}

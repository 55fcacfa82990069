import { elementOf } from './refs.ts';
import { preview } from './text.ts';
import { descendantsOf, lineOf } from './tree.ts';

/** Sizes are rounded, and a border can account for this much. */
const slack = 2;

function scrolls(element: Element, axis: 'overflowX' | 'overflowY'): boolean {
  // The body's overflow is the viewport's, unless the root has one of its own.
  const root = document.documentElement;
  const isPage =
    element === root || (element === document.body && getComputedStyle(root)[axis] === 'visible');
  return !isPage && /auto|scroll/.test(getComputedStyle(element)[axis]);
}

const scrollsDown = (element: Element): boolean =>
  element.scrollHeight > element.clientHeight + slack && scrolls(element, 'overflowY');
const scrollsAcross = (element: Element): boolean =>
  element.scrollWidth > element.clientWidth + slack && scrolls(element, 'overflowX');

/** The pane that scrolls in the page's stead. */
function mainPane(): Element | undefined {
  if (document.documentElement.scrollHeight > innerHeight + slack) return undefined;
  return [...descendantsOf(document.documentElement)].find(
    (pane) =>
      pane.clientWidth * pane.clientHeight > (innerWidth * innerHeight) / 2 &&
      scrollsDown(pane) &&
      pane.checkVisibility({ visibilityProperty: true }),
  );
}

function paneTooSmallFor(element: Element): Element | undefined {
  const { width, height } = element.getBoundingClientRect();
  for (const pane of lineOf(element)) {
    const isTooSmall =
      (height > pane.clientHeight + slack && scrollsDown(pane)) ||
      (width > pane.clientWidth + slack && scrollsAcross(pane));
    if (isTooSmall && pane !== element) return pane;
    if (getComputedStyle(pane).position === 'fixed') break;
  }
  return undefined;
}

/** Names the scrolling pane that keeps part of an element, or of the page, out of any picture. */
export function paneThatCuts(ref: string | null): string | undefined {
  const element = ref === null ? undefined : elementOf(ref);
  const pane = ref === null ? mainPane() : element && paneTooSmallFor(element);
  return pane && preview(pane);
}

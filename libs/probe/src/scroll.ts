import type { Point } from '@matinee/replay/element';
import type { Blocked, Probe, ScrollMove } from './protocol.ts';
import { elementOf, replaced } from './refs.ts';
import { nextFrame } from './time.ts';
import { descendantsOf, lineOf } from './tree.ts';

type Axis = 'x' | 'y';

const page = (): Element => document.scrollingElement ?? document.documentElement;

function scrolls(element: Element, axis: Axis): boolean {
  const excess =
    axis === 'y'
      ? element.scrollHeight - element.clientHeight
      : element.scrollWidth - element.clientWidth;
  if (excess <= 1) return false;
  const overflowOf = (part: Element): string =>
    getComputedStyle(part)[axis === 'y' ? 'overflowY' : 'overflowX'];
  if (element !== page()) return /auto|scroll/.test(overflowOf(element));
  // An app that locks the page scrolls a part of it, even where the page is a little too long.
  const own = overflowOf(document.documentElement);
  return !/hidden|clip/.test(own === 'visible' ? overflowOf(document.body ?? element) : own);
}

/** The element itself, else its largest part that scrolls, else what it scrolls within. */
function scrollerOf(element: Element, axis: Axis): Element | undefined {
  if (scrolls(element, axis)) return element;
  const area = ({ clientWidth, clientHeight }: Element): number => clientWidth * clientHeight;
  const parts = [...descendantsOf(element)].filter((part) => scrolls(part, axis));
  return (
    parts.toSorted((a, b) => area(b) - area(a))[0] ??
    lineOf(element).find((part) => scrolls(part, axis))
  );
}

function distanceOf(move: ScrollMove, { clientHeight, scrollHeight }: Element): Point {
  if (move === 'page') return { x: 0, y: Math.ceil(Math.min(clientHeight, innerHeight) * 0.8) };
  if (move === 'top') return { x: 0, y: -scrollHeight };
  return move === 'bottom' ? { x: 0, y: scrollHeight } : { x: move.x ?? 0, y: move.y ?? 0 };
}

/** Scroll handlers run in the first frame, and what they ask for is drawn in the second. */
async function painted(): Promise<void> {
  await nextFrame();
  await nextFrame();
}

export async function scroll(ref: string | null, move: ScrollMove): ReturnType<Probe['scroll']> {
  const element = ref === null ? page() : elementOf(ref);
  if (!element) return replaced;
  const isSideways = typeof move === 'object' && !move.y;
  const scroller =
    scrollerOf(element, isSideways ? 'x' : 'y') ??
    (move === 'page' ? scrollerOf(element, 'x') : undefined);
  if (!scroller) {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const wheelAt = {
      x: (Math.max(left, 0) + Math.min(right, innerWidth)) / 2,
      y: (Math.max(top, 0) + Math.min(bottom, innerHeight)) / 2,
    };
    return { wheelAt, by: distanceOf(move, element) };
  }
  // Lists that load more as their end comes into view need to be in view themselves.
  if (scroller !== page()) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { scrollLeft, scrollTop, clientWidth } = scroller;
  const isRow = move === 'page' && !scrolls(scroller, 'y');
  const { x, y } = isRow ? { x: clientWidth * 0.8, y: 0 } : distanceOf(move, scroller);
  scroller.scrollBy({ left: x, top: y, behavior: 'instant' });
  const moved = scroller.scrollLeft !== scrollLeft || scroller.scrollTop !== scrollTop;
  await painted();
  return { moved };
}

let reveals = 0;

export async function reveal(ref: string, varied: boolean): Promise<Blocked | undefined> {
  const element = elementOf(ref);
  if (!element) return replaced;
  const block = varied ? (['center', 'end', 'start'] as const)[reveals++ % 3] : 'nearest';
  element.scrollIntoView({ block, inline: block, behavior: 'instant' });
  await painted();
  return undefined;
}

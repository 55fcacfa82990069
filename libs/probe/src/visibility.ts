// Whether a person could see an element. Having a box, which is all that Playwright asks, is not enough.
import type { Unseen } from '@matinee/replay/element';
import { isElementVisible } from 'ivya/utils';
import { cachedPerRead } from './read-cache.ts';
import { cutsOff } from './svg-clipping.ts';
import { isStraightLine, isUnpainted } from './svg.ts';
import { elementAt, isWithin, lineOf, parentOf } from './tree.ts';

type Span = [from: number, to: number];

const maxDelayMs = 1000;
let hasLayout = true;

let isClear = (_: Element, { opacity, filter }: CSSStyleDeclaration): boolean =>
  opacity === '0' || /opacity\(0%?\)/.test(filter);

/** For an engine whose boxes are made up, and whose computed styles say nothing of opacity. */
export function doWithoutLayout(hasNoOpacity: (element: Element) => boolean): void {
  hasLayout = false;
  isClear = hasNoOpacity;
}

/** What is about to fade or slide in must not count as absent in its first frame. */
function isAnimated(element: Element): boolean {
  return (element.getAnimations?.() ?? []).some(({ playState, effect, currentTime }) => {
    const { delay = 0, endTime } = effect?.getComputedTiming() ?? {};
    return (
      playState === 'running' && endTime !== Infinity && delay - Number(currentTime) <= maxDelayMs
    );
  });
}

export function isFadedOut(element: Element, style = getComputedStyle(element)): boolean {
  return isClear(element, style) && style.display !== 'contents' && !isAnimated(element);
}

function isInTopLayer(element: Element): boolean {
  try {
    return element.matches('dialog:modal') || element.matches('[popover]:popover-open');
  } catch {
    return false;
  }
}

const drawnParentOf = cachedPerRead((element: Element): Element | null =>
  isInTopLayer(element) ? null : parentOf(element),
);

/** An element and those ancestors whose opacity and clipping reach it. */
function drawnWithin(element: Element): Element[] {
  const line = [];
  for (let next: Element | null = element; next; next = drawnParentOf(next)) line.push(next);
  return line;
}

const holdsFixed = (style: CSSStyleDeclaration): boolean =>
  [
    style.transform,
    style.translate,
    style.scale,
    style.rotate,
    style.perspective,
    style.filter,
  ].some((value) => value && value !== 'none') ||
  /transform|paint|layout|strict|content/.test(`${style.willChange} ${style.contain}`);

/** What is left of a span inside a parent's, which for one that scrolls is any part of that. */
function within([from, to]: Span, own: Span, canScroll: boolean): Span {
  return canScroll ? own : [Math.max(from, own[0]), Math.min(to, own[1])];
}

const isEmpty = ([from, to]: Span): boolean => to - from < 0.5;

/** Whether a `clip-path` leaves nothing, as one does that is about to wipe its element in. */
const hasEmptyPath = cachedPerRead((element: Element): boolean => {
  const { clipPath } = getComputedStyle(element);
  const sides = /^inset\(([^)]*)\)/.exec(clipPath)?.[1]?.split(' round')[0]?.split(' ');
  const [top = 0, right = top, bottom = top, left = right] =
    sides?.map((side) => (side.endsWith('%') ? Number.parseFloat(side) : 0)) ?? [];
  const isNothing =
    top + bottom >= 100 || left + right >= 100 || /^(circle|ellipse)\(0(px|%)?[ )]/.test(clipPath);
  // Text for screen readers alone has such a path too, and is tiny.
  return isNothing && element.getBoundingClientRect().width > 1 && !isAnimated(element);
});

/** Reading a computed style is slow, and an ancestor's is needed for each element in it. */
const clippingStyleOf = cachedPerRead((element: Element) => {
  const { position, display, overflowX, overflowY } = getComputedStyle(element);
  return { position, display, overflowX, overflowY };
});

function canClip(element: Element, display: string): boolean {
  // The overflow of these two is the viewport's, which a page locks while a dialog is open.
  if (element.matches(':root, body')) return false;
  if (element instanceof HTMLElement) return !/^(inline|table-row.*)$/.test(display);
  return element instanceof SVGSVGElement && !element.ownerSVGElement;
}

export const isClippedAway = cachedPerRead((element: Element): boolean => {
  if (!hasLayout) return false;
  const box = element.getBoundingClientRect();
  if (box.width === 0 && box.height === 0) return false;
  const [first = element, ...ancestors] = drawnWithin(element);
  if (hasEmptyPath(first) || ancestors.some(hasEmptyPath)) return true;
  const parts = [first, ...ancestors];
  if (element instanceof SVGElement && parts.some((part) => cutsOff(part, box)))
    return !parts.some(isAnimated);
  let { position } = getComputedStyle(first);
  // Text for screen readers alone is made tiny, or put far to the left.
  let isForReaders = (box.width <= 1 && box.height <= 1) || box.right < -900;
  // Half of a line on the edge of its drawing still shows.
  const stroke = isStraightLine(element, box) ? 1 : 0;
  let across: Span = [box.left - stroke, Math.max(box.right, box.left + 1)];
  let down: Span = [box.top - stroke, Math.max(box.bottom, box.top + 1)];
  for (const parent of ancestors) {
    const style = clippingStyleOf(parent);
    const isEscaped =
      position === 'fixed' || (position === 'absolute' && style.position === 'static');
    if (style.display === 'contents' || (isEscaped && !holdsFixed(getComputedStyle(parent))))
      continue;
    ({ position } = style);
    if (style.overflowX === 'visible' && style.overflowY === 'visible') continue;
    if (!canClip(parent, style.display)) continue;
    const { left, right, top, bottom } = parent.getBoundingClientRect();
    const { clientWidth, clientHeight } = parent;
    isForReaders ||= clientWidth === 1 && clientHeight === 1;
    // A parent that a script has scrolled can be scrolled back.
    const scrolls = (overflow: string, scrolled: number): boolean =>
      isForReaders || /auto|scroll/.test(overflow) || scrolled !== 0;
    if (style.overflowX !== 'visible')
      across = within(
        across,
        [left, clientWidth ? right : left],
        scrolls(style.overflowX, parent.scrollLeft),
      );
    if (style.overflowY !== 'visible')
      down = within(
        down,
        [top, clientHeight ? bottom : top],
        scrolls(style.overflowY, parent.scrollTop),
      );
    if (isEmpty(across) || isEmpty(down)) return !parts.some(isAnimated);
  }
  if (position !== 'fixed' || isForReaders) return false;
  // No scrolling brings in what is fixed outside the viewport, as a closed drawer is.
  const isOutside =
    isEmpty(within(across, [0, innerWidth], false)) ||
    isEmpty(within(down, [0, innerHeight], false));
  return isOutside && !parts.some(isAnimated);
});

export const isTransparent = cachedPerRead((element: Element): boolean => {
  const parent = drawnParentOf(element);
  return isFadedOut(element) || (parent !== null && isTransparent(parent));
});

/** Why an element that has a box can't be seen all the same. */
export function whyUnseen(element: Element): Unseen | undefined {
  if (isClippedAway(element)) return 'clipped';
  if (hasLayout && isUnpainted(element) && !drawnWithin(element).some(isAnimated))
    return 'transparent';
  // A person sees the checkbox that is drawn in the place of a clear one.
  const isStyled = element.matches('[type=checkbox], [type=radio]') && isClearOverItsLook(element);
  return !isStyled && isTransparent(element) ? 'transparent' : undefined;
}

export const isSeen = (element: Element): boolean =>
  isElementVisible(element) && !whyUnseen(element);

/** A native control or a chart's hit area, which is left clear over what is drawn in its place. */
export function isClearOverItsLook(element: Element): boolean {
  if (!element.matches('input, select, textarea, svg *')) return false;
  const parent = parentOf(element);
  return parent !== null && !isTransparent(parent);
}

const modalDialogs = 'dialog[open], [aria-modal=true]';

/** What a modal dialog keeps a person from using. */
export function isBehindModal(element: Element): boolean {
  if (drawnWithin(element).some((part) => part.hasAttribute('inert'))) return true;
  const others = [...document.querySelectorAll(modalDialogs)].filter(
    (modal) =>
      !isWithin(element, modal) &&
      (modal.matches('[aria-modal=true]') || !hasLayout || isInTopLayer(modal)) &&
      isSeen(modal),
  );
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = hasLayout ? elementAt({ x: x + width / 2, y: y + height / 2 }) : null;
  if (!hit) return others.length > 0 && !lineOf(element).some((part) => part.matches(modalDialogs));
  // A list that a dialog opens lies outside it, but in front. One in a shadow root shows only by its backdrop.
  const isCovered = !isWithin(hit, element);
  return isCovered && (others.length > 0 || (hit.matches(modalDialogs) && !isWithin(element, hit)));
}

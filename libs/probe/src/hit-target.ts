import type { Point } from '@matinee/replay/element';
import { isElementVisible } from 'ivya/utils';
import { leftMsOf, moves } from './animations.ts';
import { clickableOf, isEnabled, kindOf, labelsOf } from './controls.ts';
import { begin, guardPointer } from './input-guard.ts';
import { type AimRequest, type Blocked, type FramePlacement, transparent } from './protocol.ts';
import { elementOf, isStillTheMatch, matchesNow, replaced } from './refs.ts';
import { frameFor } from './rest.ts';
import { isStraightLine } from './svg.ts';
import { preview } from './text.ts';
import { nextFrame } from './time.ts';
import { elementAt, isFrame, isWithin, lineOf } from './tree.ts';
import { isClearOverItsLook, isSeen, isTransparent } from './visibility.ts';

const interactive = 'a[href], button, input, select, textarea, [role=button], [role=link]';
const offScreen: Blocked = { obstacle: "it can't be scrolled into view", mayBeAnimated: true };
const moving: Blocked = { obstacle: 'it is still moving', mayBeAnimated: true };

/** Whether input on `hit` gets to `element`. A control's label passes it on. */
export function reaches(hit: Element, element: Element): boolean {
  if (isWithin(hit, element)) return true;
  const clickable = clickableOf(element);
  if (clickable !== element && clickableOf(hit) === clickable) return true;
  const taker = lineOf(hit).find((part) => part.matches(`label, ${interactive}`));
  return taker instanceof HTMLLabelElement && taker.control === element;
}

/** Whether nothing shows where this element is, neither itself nor a label or a look in its place. */
export function isOutOfSight(element: Element): boolean {
  return isTransparent(element) && !isClearOverItsLook(element) && !labelsOf(element).some(isSeen);
}

function boxesOf(element: Element): DOMRect[] {
  const box = element.getBoundingClientRect();
  if (isStraightLine(element, box))
    return [new DOMRect(box.x - 0.5, box.y - 0.5, box.width + 1, box.height + 1)];
  const contents = new Range();
  contents.selectNodeContents(element);
  const own = [...element.getClientRects()];
  return (own.length > 0 ? own : [...contents.getClientRects()]).filter(
    ({ width, height }) => width > 0 && height > 0,
  );
}

const spots = [
  [0.5, 0.5],
  [0.2, 0.5],
  [0.8, 0.5],
  [0.5, 0.2],
  [0.5, 0.8],
  [0.05, 0.5],
  [0.95, 0.5],
] as const;

/** Points on the part of an element that is in the viewport, its middle first. */
function pointsOn(element: Element, position?: Point): Point[] {
  if (position) {
    const { x, y } = element.getBoundingClientRect();
    return [{ x: x + element.clientLeft + position.x, y: y + element.clientTop + position.y }];
  }
  return boxesOf(element).flatMap((box) => {
    const left = Math.max(box.left, 0);
    const top = Math.max(box.top, 0);
    const width = Math.min(box.right, innerWidth) - left;
    const height = Math.min(box.bottom, innerHeight) - top;
    if (width <= 0 || height <= 0) return [];
    return spots.map(([across, down]) => ({ x: left + width * across, y: top + height * down }));
  });
}

function clearPoint(
  element: Element,
  position: Point | undefined,
  middleOnly: boolean,
): Point | Blocked {
  const standIns = kindOf(element) === 'toggle' && !position ? labelsOf(element) : [];
  let cover: Element | undefined;
  for (const surface of [element, ...standIns]) {
    for (const [index, point] of pointsOn(surface, position)
      .slice(0, middleOnly ? 1 : undefined)
      .entries()) {
      const hit = elementAt(point);
      if (!hit) continue;
      // Away from the middle, a button inside the element would be an accident.
      const isAccident = index > 0 && isOtherControl(hit, element);
      if (reaches(hit, element) && !isAccident) return point;
      cover ??= hit;
    }
  }
  if (!cover) return offScreen;
  if (!isWithin(element, cover))
    return { obstacle: `it is covered by ${preview(cover)}`, mayBeAnimated: true };
  return { obstacle: `the pointer can't reach it, and would land on ${preview(cover)}` };
}

function isOtherControl(hit: Element, element: Element): boolean {
  const control = lineOf(hit).find((part) => part.matches(interactive));
  return control !== undefined && !isWithin(element, control);
}

const shares = { start: 0.1, center: 0.5, end: 0.9 };

/** An element can be larger than what it scrolls in, so it is the point that has to be brought in. */
function scrollToPosition(element: Element, position: Point, where: keyof typeof shares): void {
  for (const container of lineOf(element).slice(1)) {
    const isPage = container === document.scrollingElement;
    const view = isPage
      ? new DOMRect(0, 0, innerWidth, innerHeight)
      : container.getBoundingClientRect();
    const { x, y } = element.getBoundingClientRect();
    container.scrollBy({
      left: x + position.x - view.x - view.width * shares[where],
      top: y + position.y - view.y - view.height * shares[where],
      behavior: 'instant',
    });
  }
}

/** Scrolls only if it must, and tries each edge, since a sticky bar can cover any one of them. */
export function bringUnderPointer(element: Element, position?: Point): Point | Blocked {
  let point = clearPoint(element, position, true);
  if (!('obstacle' in point)) return point;
  const surface = isElementVisible(element) ? element : (labelsOf(element)[0] ?? element);
  for (const block of ['center', 'end', 'start'] as const) {
    surface.scrollIntoView({ block, inline: block, behavior: 'instant' });
    if (position) scrollToPosition(element, position, block);
    point = clearPoint(element, position, false);
    if (!('obstacle' in point)) break;
  }
  return point;
}

function middleOf(element: Element): Point {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function hasMovedFrom(element: Element, before: Point): boolean {
  const now = middleOf(element);
  return Math.hypot(now.x - before.x, now.y - before.y) > 0.25;
}

/**
 * In its first frames an animation hasn't moved anything yet, and on a busy machine two looks can
 * fall on one of its moments. So one that is about to end is waited for.
 */
function isAboutToMove(element: Element): boolean {
  return lineOf(element)
    .flatMap((part) => part.getAnimations())
    .some((animation) => {
      const isLong = Number(animation.currentTime) > 50 && leftMsOf(animation) > 1000;
      return animation.playState === 'running' && !isLong && moves(animation);
    });
}

/** What is being dragged often covers the place where it is to be dropped. */
function dropPoint(element: Element, position?: Point): Point | Blocked {
  const isUnder = (point: Point): boolean =>
    (element.getRootNode() as Document | ShadowRoot)
      .elementsFromPoint(point.x, point.y)
      .some((hit) => isWithin(hit, element));
  const [inPlace] = pointsOn(element, position);
  if (inPlace && isUnder(inPlace)) return inPlace;
  element.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  return pointsOn(element, position)[0] ?? offScreen;
}

export async function aim(
  ref: string,
  { position, purpose }: AimRequest,
): Promise<Point | Blocked> {
  const isGivenUp = begin();
  const element = elementOf(ref);
  if (!element) return replaced;
  const isDrop = purpose === 'drop';
  const first = isDrop ? dropPoint(element, position) : bringUnderPointer(element, position);
  if ('obstacle' in first) return first;

  const before = middleOf(element);
  await (isDrop ? nextFrame() : frameFor(element));
  if (isGivenUp() || !isStillTheMatch(ref, element)) return replaced;
  if (hasMovedFrom(element, before) || isAboutToMove(element)) return moving;
  if (isDrop) return first;
  const point = clearPoint(element, position, false);
  if ('obstacle' in point || purpose === 'hover') return point;
  if (!isEnabled(element)) return { obstacle: 'it is disabled' };
  if (isOutOfSight(element)) return transparent;

  const isSingle = purpose === 'click' || purpose === 'resume';
  guardPointer({
    reaches: (hit) => reaches(hit, element),
    hasMoved: () =>
      isSingle &&
      isElementVisible(element) &&
      hasMovedFrom(element, before) &&
      !holds(element, point),
    isSpoilt: () =>
      isSingle && (element.isConnected ? !isEnabled(element) : matchesNow(ref)?.length === 1),
    hidePress: purpose === 'resume',
  });
  return point;
}

function holds(element: Element, { x, y }: Point): boolean {
  return boxesOf(element).some(
    (box) => x >= box.left && x < box.right && y >= box.top && y < box.bottom,
  );
}

export function placeFrame(frameRef: string): FramePlacement | Blocked {
  const frame = elementOf(frameRef);
  if (!(frame instanceof HTMLElement)) return replaced;
  if (!isFrame(frame)) return { obstacle: `${preview(frame)} is not a frame` };
  // A lazy frame loads only once it is near the viewport.
  if (frame.matches('[loading=lazy]') && pointsOn(frame).length === 0)
    frame.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  return placementOf(frame);
}

export function placementOf(frame: HTMLElement): FramePlacement {
  const box = frame.getBoundingClientRect();
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const scale = Math.abs(box.width - frame.offsetWidth) < 1 ? 1 : box.width / frame.offsetWidth;
  return {
    x: box.x + (frame.clientLeft + Number.parseFloat(paddingLeft)) * scale,
    y: box.y + (frame.clientTop + Number.parseFloat(paddingTop)) * scale,
    scale,
  };
}

/** In WebKit, what a frame of another site scrolls into view moves nothing around the frame. */
function showPointOf(frameRef: string, inner: Point): void {
  elementOf(frameRef)?.scrollIntoView({ block: 'center', inline: 'center', behavior: 'instant' });
  const place = placeFrame(frameRef);
  if ('obstacle' in place) return;
  const excess = (at: number, size: number): number => (at < 0 || at >= size ? at - size / 2 : 0);
  scrollBy({
    left: excess(place.x + inner.x * place.scale, innerWidth),
    top: excess(place.y + inner.y * place.scale, innerHeight),
    behavior: 'instant',
  });
}

export async function aimThrough(
  frameRef: string,
  inner: Point,
  { purpose }: AimRequest,
): Promise<Point | Blocked> {
  const isGivenUp = begin();
  const frame = elementOf(frameRef);
  if (!frame) return replaced;
  const before = middleOf(frame);
  await nextFrame();
  const place = placeFrame(frameRef);
  if ('obstacle' in place) return place;
  if (isGivenUp() || hasMovedFrom(frame, before) || isAboutToMove(frame)) return moving;
  const point = { x: place.x + inner.x * place.scale, y: place.y + inner.y * place.scale };
  const hit = elementAt(point);
  if (!hit) {
    showPointOf(frameRef, inner);
    return offScreen;
  }
  if (purpose === 'drop') return point;
  if (hit !== frame) return { obstacle: `its frame is covered by ${preview(hit)}` };
  // Input for the frame never passes through this document, so any that does has gone astray.
  if (purpose !== 'hover')
    guardPointer({
      reaches: () => false,
      hasMoved: () => false,
      isSpoilt: () => false,
      hidePress: false,
    });
  return point;
}

/** A veil or a dialog in front of a field. What is drawn over it as part of its look is smaller. */
export function overlayOver(element: Element): Blocked | undefined {
  const point = bringUnderPointer(element);
  if (!('obstacle' in point)) return undefined;
  const [middle] = pointsOn(element);
  const cover = middle && elementAt(middle);
  if (!cover) return undefined;
  const { height } = element.getBoundingClientRect();
  const layers = lineOf(cover).filter((part) => !isWithin(element, part));
  const isVeil = layers.some((layer) => {
    const box = layer.getBoundingClientRect();
    return box.height > Math.min(Math.max(height, 20) * 3, innerHeight * 0.9);
  });
  return isVeil ? point : undefined;
}

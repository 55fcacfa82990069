import type { Point } from '@matinee/replay/element';
import { elementAt, isWithin } from '../tree.ts';
import { isControl, isEditable, isWidget, roleOf, subjectOf } from './subjects.ts';

export function positionIn(element: Element, { x, y }: Point): Point {
  const box = element.getBoundingClientRect();
  return {
    x: Math.round(x - box.x - element.clientLeft),
    y: Math.round(y - box.y - element.clientTop),
  };
}

/** Whether what happens depends on where in the element the pointer is. */
function isSurface(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  if (element.matches('canvas, video, body, html') || isEditable(element)) return true;
  if (roleOf(element) === 'slider') return true;
  if (isControl(element)) return false;
  const isWordless = element.textContent.trim() === '' && !element.matches('img');
  return height > 100 ? !isWidget(element) : isWordless && width > 200;
}

/** Where a point lies in an element, unless a click on its middle would do the same. */
export function positionIfItMatters(element: Element, point: Point): Point | undefined {
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = elementAt({ x: x + width / 2, y: y + height / 2 });
  const inner = middle && isWithin(middle, element) ? subjectOf(middle) : element;
  const holdsAnother = inner !== element && isWidget(inner) && !element.matches('label');
  return isSurface(element) || holdsAnother ? positionIn(element, point) : undefined;
}

/** For a drag, the half of a row that it ends in decides between before and after. */
export function positionIfOffCentre(element: Element, point: Point): Point | undefined {
  const { x, y, width, height } = element.getBoundingClientRect();
  const isCentral =
    Math.abs(point.x - x - width / 2) <= width / 8 &&
    Math.abs(point.y - y - height / 2) <= height / 8;
  return isCentral && !isSurface(element) ? undefined : positionIn(element, point);
}

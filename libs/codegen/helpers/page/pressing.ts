import { bringUnderPointer, reaches } from '../../../probe/src/aim.ts';
import { isEnabled, kindOf } from '../../../probe/src/controls.ts';
import { guardPointer } from '../../../probe/src/guard.ts';
import { refOf } from '../../../probe/src/refs.ts';
import { activeElement, elementAt, isWithin, lineOf } from '../../../probe/src/tree.ts';

/** Leaving a field can move or redraw an element between press and release, and lose the click. */
export function guardClick(
  element: Element | undefined,
  { hidePress, isForced }: { hidePress: boolean; isForced: boolean },
): void {
  const active = activeElement();
  if (!element) return;
  // Playwright checks where a click lands, unless it is forced.
  if (
    !hidePress &&
    !isForced &&
    (!active || kindOf(active) !== 'text' || isWithin(active, element))
  )
    return;
  const place = (): string => JSON.stringify(element.getBoundingClientRect());
  let before: string | undefined;
  guardPointer({
    reaches: (hit) => ((before ??= place()), reaches(hit, element)),
    hasMoved: () => element.isConnected && place() !== before,
    isSpoilt: () => !element.isConnected || !isEnabled(element),
    hidePress,
  });
}

/** What takes the click where Playwright would wait for good: a box's label, or what never rests. */
export function surfaceOf(
  element: Element | undefined,
  isForced: boolean,
): { ref: string; x: number; y: number } | undefined {
  if (!element) return undefined;
  const isRestless =
    isForced ||
    lineOf(element)
      .flatMap((part) => part.getAnimations())
      .some(({ effect }) => effect?.getComputedTiming().endTime === Infinity);
  if (!isRestless && kindOf(element) !== 'toggle') return undefined;
  const point = bringUnderPointer(element);
  if ('obstacle' in point) return undefined;
  const hit = elementAt(point);
  if (!hit || (!isRestless && isWithin(hit, element))) return undefined;
  const { x, y } = hit.getBoundingClientRect();
  return { ref: refOf(hit), x: point.x - x - hit.clientLeft, y: point.y - y - hit.clientTop };
}

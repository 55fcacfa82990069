import { isEnabled, kindOf } from '../../../probe/src/controls.ts';
import { bringUnderPointer, isOutOfSight, reaches } from '../../../probe/src/hit-target.ts';
import { guardPointer } from '../../../probe/src/input-guard.ts';
import { elementOf, refOf } from '../../../probe/src/refs.ts';
import { drawn } from '../../../probe/src/time.ts';
import { activeElement, elementAt, isWithin, lineOf } from '../../../probe/src/tree.ts';

/** Leaving a field can move or redraw an element between press and release, and lose the click. */
export function guardClick(ref: string, hidePress: boolean, isForced: boolean): void {
  const element = elementOf(ref);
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
  ref: string,
  isForced: boolean,
): { ref: string; x: number; y: number } | undefined {
  const element = elementOf(ref);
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

export async function staysUnseen(ref: string): Promise<boolean> {
  const element = elementOf(ref);
  await drawn();
  return !element || isOutOfSight(element);
}

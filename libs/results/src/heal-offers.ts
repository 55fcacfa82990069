import { isSameTarget, ownTest, type Retargeting, slotId } from '@matinee/heal';
import type { StepPlace } from './events.ts';
import type { Heal, HealCandidate, HealRefusal } from './healing.ts';
import { placedSteps } from './report.ts';
import type { Result, StepResult } from './result.ts';

/** A change to the test, or to the sub-flow `source`. */
export interface TargetChange extends Retargeting {
  source: string;
}

export function changeTo(
  { target: to }: HealCandidate,
  { field, subflow = ownTest, before }: Heal | HealRefusal,
  { key }: StepResult,
): TargetChange {
  return { source: subflow, step: key, field, target: before.target, to };
}

export interface PlacedHeal {
  place: StepPlace;
  heal: Heal;
  change: TargetChange;
}

/** Each heal of a run, in order. A step in a loop has one for each round. */
export function healsIn(result: Result): PlacedHeal[] {
  return placedSteps(result).flatMap(({ place, step }) =>
    (step.heals ?? []).map((heal) => ({ place, heal, change: changeTo(heal.after, heal, step) })),
  );
}

/** One step that was healed in two ways, in two rounds or two rows, has no one target to take. */
export function whyInconsistent(change: TargetChange, all: TargetChange[]): string | undefined {
  const isRival = (other: TargetChange): boolean =>
    other.source === change.source &&
    slotId(other) === slotId(change) &&
    !isSameTarget(other.to, change.to);
  return all.some(isRival) ? 'The step was healed in more than one way' : undefined;
}

import { describePlace, type PlacedStep, type StepPlace } from '@matinee/results';

/** A step's name in the address: `3.1` for a step of the test, else such as `before-2`. */
export function placeId({ phase, path }: StepPlace): string {
  return `${phase === 'steps' ? '' : `${phase}-`}${path.map((index) => index + 1).join('.')}`;
}

/** Whether a place is that of a step, or of one nested in it. */
export function isWithin(inner: StepPlace | undefined, outer: StepPlace): boolean {
  return (
    inner?.phase === outer.phase && outer.path.every((index, depth) => inner.path[depth] === index)
  );
}

export interface TimedStep extends PlacedStep {
  startMs: number;
}

/** The steps that took up time of their own, as opposed to those that hold others. */
export function timedSteps(steps: PlacedStep[]): TimedStep[] {
  return steps.flatMap(({ place, step }) =>
    step.startMs === undefined || step.steps?.length ? [] : { place, step, startMs: step.startMs },
  );
}

/** Such as "Step 3.1" or "Before 2". */
export function placeName(place: StepPlace): string {
  return describePlace(place).replace(/^./, (letter) => letter.toUpperCase());
}

import {
  decidingStep,
  isChangedScreen,
  laterFailures,
  type PlacedStep,
  placedSteps,
  type Result,
} from '@matinee/results';

const idsIn = (steps: PlacedStep[]): string[] => [
  ...new Set(steps.flatMap(({ step }) => step.visual?.baselineId ?? [])),
];

/** The baselines that a try matched, and those that it differed from if it failed for nothing else. */
export function baselinesOf(result: Result): { matched: string[]; changed: string[] } {
  const failures = [decidingStep(result) ?? [], laterFailures(result)].flat();
  return {
    matched: idsIn(placedSteps(result).filter(({ step }) => step.visual?.verdict === 'match')),
    changed: failures.every(({ step }) => isChangedScreen(step)) ? idsIn(failures) : [],
  };
}

import { describePlace, placedSteps } from './report.ts';
import type { Result, StepResult } from './result.ts';

export const standInNote = ({ engine }: StepResult): string[] =>
  engine === undefined
    ? []
    : [`Done in ${engine}, on a fresh load of the page with the same cookies and storage`];

/** Which steps of a run a real browser stood in for. */
export const standInLines = (result: Result): string[] =>
  placedSteps(result).flatMap(({ place, step }) =>
    standInNote(step).map(
      (note) =>
        `${note.replace('Done', `${describePlace(place)} was done`).replace(/^./, (first) => first.toUpperCase())}`,
    ),
  );

/** The checks that a run's engine couldn't make. */
export function uncheckedLine({ engine, resultData }: Result): string[] {
  const { unchecked = [] } = resultData.extras;
  return unchecked.length === 0
    ? []
    : [`Not checked on the ${engine} engine: ${unchecked.join('; ')}.`];
}

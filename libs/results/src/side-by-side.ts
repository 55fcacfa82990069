import { phases } from '@matinee/steps';
import type { StepPlace } from './events.ts';
import { placedSteps, placeInPlan, type ReportedResult, runLabel } from './report.ts';
import { isFinished, type StepResult } from './result.ts';

type Compared = ReportedResult & { testKey?: string };

export interface StepAcross {
  place: StepPlace;
  title: string;
  /** For each engine. A loop can have more rounds on one than on another. */
  results: (StepResult | undefined)[];
}

/** One test, under one set of conditions, on several engines. */
export interface TestAcross<Run> {
  label: string;
  /** For each engine. */
  runs: (Run | undefined)[];
  steps: StepAcross[];
  /** The runs that have ended didn't end alike, or not at the same step. */
  differs: boolean;
}

function inOrder({ place: a }: StepAcross, { place: b }: StepAcross): number {
  const depth = a.path.findIndex((index, at) => index !== b.path[at]);
  return (
    phases.indexOf(a.phase) - phases.indexOf(b.phase) ||
    (depth < 0 ? a.path.length - b.path.length : (a.path[depth] ?? 0) - (b.path[depth] ?? -1))
  );
}

function stepsAcross(runs: (Compared | undefined)[]): StepAcross[] {
  const rows = new Map<string, StepAcross>();
  for (const [column, run] of runs.entries()) {
    for (const { place, step } of run ? placedSteps(run) : []) {
      const key = JSON.stringify(place);
      const row = rows.get(key) ?? { place, title: step.title, results: runs.map(() => undefined) };
      row.results[column] = step;
      rows.set(key, row);
    }
  }
  return [...rows.values()].toSorted(inOrder);
}

function differ(runs: (Compared | undefined)[]): boolean {
  const endings = runs.flatMap((run) => {
    if (!run || !isFinished(run.status) || run.status === 'cancelled') return [];
    const failed = placedSteps(run).filter(({ step }) => step.status === 'failed');
    return JSON.stringify([run.status, failed.map(({ place }) => place)]);
  });
  return new Set(endings).size > 1;
}

/** Lines up the runs that differ only in their engine. */
export function sideBySide<Run extends Compared>(
  results: Run[],
): { engines: string[]; tests: TestAcross<Run>[] } {
  const compared = results.filter(({ part = 'test' }) => part === 'test');
  const engines = [...new Set(compared.map(({ engine }) => engine))];
  const groups = new Map<string, Pick<TestAcross<Run>, 'label' | 'runs'>>();
  const seen = new Map<string, number>();
  for (const run of compared) {
    const label = runLabel(run, false, placeInPlan(run));
    const test = JSON.stringify([run.testKey, run.file, label]);
    // A test that is repeated has a line for each time.
    const time = (seen.get(test + run.engine) ?? 0) + 1;
    seen.set(test + run.engine, time);
    const group = groups.get(test + time) ?? { label, runs: engines.map(() => undefined) };
    group.runs[engines.indexOf(run.engine)] = run;
    groups.set(test + time, group);
  }
  const tests = [...groups.values()].map(({ label, runs }) => ({
    label,
    runs,
    steps: stepsAcross(runs),
    differs: differ(runs),
  }));
  return { engines, tests };
}

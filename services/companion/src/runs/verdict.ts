import type { RunEvent, StepResult as RunStep } from '@matinee/results';
import type { OutlinedStep } from '../jobs/outline.ts';
import type { Ending, Result, StepResult } from '../jobs/results.ts';

type Done = OutlinedStep & StepResult;

const merged = (outline: OutlinedStep[], steps: StepResult[]): Done[] =>
  steps.map((step, index) => ({ type: '', ...outline[index], ...step }));

function isUnmet(onlyIf: string | undefined, earlier: Done[]): boolean {
  const condition = onlyIf && earlier.findLast(({ name }) => name === onlyIf);
  return Boolean(condition && condition.status !== 'passed');
}

/** Why a step that had to pass was not carried out. */
function gapAt(step: Done, earlier: Done[]): string | undefined {
  if (step.disabled || step.allowFail || step.status === 'failed') return undefined;
  if (step.status === 'passed')
    return step.type === 'recordAudio' && !step.clipId ? 'kept no clip' : undefined;
  if (isUnmet(step.onlyIf, earlier)) return undefined;
  return `was skipped${step.error ? `: ${step.error}` : ' for no reason'}`;
}

/** A phone reports steps, never a verdict. A run passes only if each step is accounted for. */
export function judgeRun(
  outline: OutlinedStep[],
  { steps: reported = [], error }: Result,
  recorded: Map<number | null, string>,
): Ending {
  if (reported.length !== outline.length) {
    const miscount = `The phone reported ${reported.length} steps of ${outline.length}`;
    return { status: 'broken', result: { error: error ?? miscount } };
  }
  const steps = reported.map((step, index) => ({
    ...step,
    clipId: recorded.get(index) ?? outline[index]?.clipId,
  }));
  if (error !== undefined) return { status: 'broken', result: { steps, error } };
  const done = merged(outline, steps);
  const at = (index: number): string => `Step ${index + 1} (${done[index]?.type})`;

  const failure = done.findIndex(({ status, allowFail }) => status === 'failed' && !allowFail);
  const gaps = done
    .slice(0, failure < 0 ? undefined : failure)
    .map((step, index) => gapAt(step, done.slice(0, index)));
  const gap = gaps.findIndex((reason) => reason !== undefined);
  // A failure that follows a step which was never tried says nothing about the app.
  if (gap >= 0) return { status: 'broken', result: { steps, error: `${at(gap)} ${gaps[gap]}` } };
  if (steps.every(({ status }) => status === 'skipped'))
    return { status: 'broken', result: { steps, error: 'No step ran, so nothing was tested' } };
  if (failure < 0) return { status: 'passed', result: { steps } };
  const cause = done[failure]?.error ?? 'failed';
  return { status: 'failed', result: { steps, error: `${at(failure)}: ${cause}` } };
}

function skipReasonOf({ disabled, onlyIf, error }: Done, earlier: Done[]): string | undefined {
  if (disabled) return 'It is disabled';
  return error ?? (isUnmet(onlyIf, earlier) ? `The step "${onlyIf}" did not pass` : undefined);
}

/** A phone's steps as a replay tells of its own, for the reducer that makes a result of them. */
export function stepEvents(outline: OutlinedStep[], { steps = [] }: Result): RunEvent[] {
  const done = merged(outline, steps);
  let startMs = 0;
  return done.map((step, index) => {
    const { type, status, durationMs, error, target, clipId, digits } = step;
    const change: Partial<RunStep> = { status, durationMs };
    if (status === 'failed') Object.assign(change, { error: error ?? 'failed', subject: target });
    if (status === 'skipped') change.skipReason = skipReasonOf(step, done.slice(0, index));
    else change.startMs = startMs;
    startMs += durationMs;
    if (digits) change.notes = [`A code of ${digits} digits`];
    if (clipId && type === 'recordAudio') change.notes = [`Kept as the clip ${clipId}`];
    return { type: 'step', place: { phase: 'steps', path: [index] }, change };
  });
}

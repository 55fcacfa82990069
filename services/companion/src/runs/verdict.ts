import { z } from 'zod';
import type { Ending, Result, StepResult } from '../queues/results.ts';

export const outlinedStepSchema = z.object({
  type: z.string(),
  name: z.string().optional(),
  target: z.string().optional(),
  disabled: z.boolean().optional(),
  allowFail: z.boolean().optional(),
  onlyIf: z.string().optional(),
  clipId: z.string().optional().describe('What it played, or recorded.'),
});
export type OutlinedStep = z.infer<typeof outlinedStepSchema>;

export const outlineOf = ({ outline }: { outline: string }): OutlinedStep[] =>
  (JSON.parse(outline) as { steps?: OutlinedStep[] }).steps ?? [];

type Done = OutlinedStep & StepResult;

/** Why a step that had to pass was not carried out. */
function gapAt(step: Done, earlier: Done[]): string | undefined {
  if (step.disabled || step.allowFail || step.status === 'failed') return undefined;
  if (step.status === 'passed')
    return step.type === 'recordAudio' && !step.clipId ? 'kept no clip' : undefined;
  const condition = step.onlyIf && earlier.findLast(({ name }) => name === step.onlyIf);
  if (condition && condition.status !== 'passed') return undefined;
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
  const done = steps.map((step, index): Done => ({ type: '', ...outline[index], ...step }));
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

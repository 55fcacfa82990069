import { messageOf } from '@matinee/basics';
import { catalogue, type Step } from '@matinee/steps';
import { StepDeadline } from './step-deadline.ts';
import type { StepContext } from './steps/context.ts';
import { unlessAborted } from './time-limit.ts';

/** Whether a step looks at the page as it is drawn. */
export const needsPixels = ({ type }: Step): boolean =>
  catalogue[type].needs.some((need) => need === 'capture' || need === 'documents');

/** Does a step's work in a real browser, if its own engine draws nothing. */
export async function withPixels<Value>(
  context: StepContext,
  signals: AbortSignal[],
  work: () => Promise<Value>,
): Promise<Value> {
  const { driver: own, deadline } = context;
  if (!own.standIn) return work();
  const opening = own.standIn();
  try {
    const other = await unlessAborted(opening, AbortSignal.any(signals)).catch((error: unknown) => {
      throw new Error(
        `This step needs the capability "pixels", which the ${own.engine} engine lacks, and no real browser could stand in: ${messageOf(error)}`,
      );
    });
    context.handedTo(other.engine);
    Object.assign(context, {
      driver: other,
      deadline: new StepDeadline(other, deadline.timeoutMs),
    });
    return await work();
  } finally {
    context.driver = own;
    void opening.then(
      (other) => other.close(),
      () => {},
    );
  }
}

import { dataOf } from '@matinee/api-client';
import { messageOf } from '@matinee/basics';
import type { StepResult } from '@matinee/results';
import type { Step } from '@matinee/steps';
import { api, withId } from '../shared/api.ts';

export type StepOutcome = Pick<StepResult, 'status' | 'error'>;

/** Runs one step on the live page as it is, whatever its flags say, and records nothing. */
export async function tryStep(sessionId: string, step: Step): Promise<StepOutcome> {
  const plain = { ...step, disabled: undefined, allowFail: undefined, onlyIf: undefined };
  try {
    const { status, error } = await dataOf(
      api.POST('/api/v1/live-sessions/{id}/replay', {
        ...withId(sessionId),
        body: { steps: [plain] },
      }),
    );
    return { status, error };
  } catch (error) {
    return { status: 'failed', error: messageOf(error) };
  }
}

import { expandStep, type Step, type Test } from '@matinee/steps';
import { checkOf } from '../steps/assertions.ts';
import type { StepContext } from '../steps/context.ts';
import type { Variables } from '../variables.ts';
import { isAction } from './actions.ts';

/** The rest of one list of steps. */
export interface Rest {
  steps: Step[];
  from: number;
  variables: Variables;
}

type Upcoming = [Step, Variables];

const maxLooked = 20;

function* inOrder(rests: Rest[], subflows: Record<string, Test>): Generator<Upcoming> {
  for (const { steps, from, variables } of rests)
    for (let index = from; index < steps.length; index++) {
      const step = steps[index];
      if (!step || step.disabled) continue;
      const test = step.type === 'use' ? subflows[step.test] : undefined;
      yield [step, variables];
      if (step.type === 'repeat')
        yield* inOrder([{ steps: step.steps, from: 0, variables }], subflows);
      if (step.type !== 'use' || !test) continue;
      const inner = [...(test.before ?? []), ...test.steps, ...(test.after ?? [])];
      yield* inOrder(
        [{ steps: inner, from: 0, variables: variables.forSubflow(test, step.with) }],
        subflows,
      );
    }
}

/**
 * Tries the assertions that follow an action just before it is done, and tells which hold
 * already. Only the others show by passing that the action has had its effect.
 */
export async function tryAhead(
  context: StepContext,
  rests: Rest[],
  subflows: Record<string, Test> = {},
): Promise<Map<Step, boolean>> {
  const found = new Map<Step, boolean>();
  let count = 0;
  try {
    for (const [step, variables] of inOrder(rests, subflows)) {
      if (isAction(step) || (count += 1) > maxLooked) break;
      // Any page has the address that it was opened at, until it sends the user elsewhere.
      if (step.type === 'assertURL' && context.record.step.type === 'goto') continue;
      const trial: StepContext = {
        ...context,
        variables,
        overlays: [],
        healer: undefined,
        isTrial: true,
      };
      const check =
        step.type.startsWith('assert') && checkOf(expandStep(step, variables.lookup), trial);
      if (!check || check.isAbsence) continue;
      if (found.size === 0) await context.settling.finishQuickCalls(context);
      const lacksTarget =
        'target' in step && step.target !== undefined && context.driver.work?.isBlank?.();
      found.set(step, !lacksTarget && !(await check.look()));
    }
  } catch {
    // A variable isn't set yet, or a target isn't valid. Its own step will say so.
  }
  return found;
}

import { describeTarget, type Target } from '@matinee/steps';
import { NotYet } from '../step-deadline.ts';
import type { StepContext } from './context.ts';
import { look } from './locate.ts';

/** The `while` of a `repeat`. It is judged once the last round has had its effect. */
export async function isStillShowing(context: StepContext, target: Target): Promise<boolean> {
  const { deadline, settling } = context;
  await settling.settle(context);
  return deadline.until(`to tell whether ${describeTarget(target)} shows`, async () => {
    const matches = await look(context, target, { limit: 1, purpose: 'list' });
    if (matches instanceof NotYet) return matches;
    return matches.loading ? new NotYet('the page is still loading') : matches.visible.length > 0;
  });
}

import { describeTarget, type Target } from '@matinee/steps';
import { NotYet } from '../patience.ts';
import type { StepContext } from './context.ts';
import { look, scriptsToLoad } from './locate.ts';

const callMs = 3000;

/** The `while` of a `repeat`. It is judged once the last round has had its effect. */
export async function isStillShowing(
  context: StepContext,
  target: Target,
  requestCount: number,
): Promise<boolean> {
  const { driver, patience, journal } = context;
  await scriptsToLoad(context);
  await driver.settle();
  await patience.holdWhile(() => journal.openCallAfter(requestCount), callMs);
  await driver.settle();
  return patience.until(`to tell whether ${describeTarget(target)} shows`, async () => {
    const matches = await look(context, target, { limit: 1 });
    if (matches instanceof NotYet) return matches;
    return matches.loading ? new NotYet('the page is still loading') : matches.visible.length > 0;
  });
}

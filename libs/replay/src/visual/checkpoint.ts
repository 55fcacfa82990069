import { describeTarget } from '@matinee/steps';
import { act } from '../steps/act.ts';
import type { Handlers } from '../steps/context.ts';
import { dismissOverlays } from '../steps/overlays.ts';
import type { DoneStep } from './visual-checks.ts';

/** Only brings its screen into view. A run then compares it, as it may after any step. */
export const visualSteps: Handlers<'visualCheckpoint'> = {
  async visualCheckpoint({ target, mask = [] }, context) {
    const { driver, note } = context;
    await dismissOverlays(context);
    if (target !== undefined)
      await act(context, 'capture', target, (element) => driver.actions.scrollIntoView(element));
    for (const masked of mask) {
      const finding = await driver.find(masked, { limit: 1 });
      if (finding.state === 'found' && finding.total === 0)
        note(`The mask ${describeTarget(masked)} matches nothing yet`);
    }
  },
};

/** For a live session, which has no baselines. */
export function compareNothing({ step, context }: DoneStep): Promise<void> {
  if (step.type === 'visualCheckpoint')
    context.note('Nothing was compared: only a run has baselines');
  return Promise.resolve();
}

import { describeTarget, type Target } from '@matinee/steps';
import type { UiElement } from '../driver/element.ts';
import type { StepContext } from './context.ts';

const leaveMs = 2000;

/** Dismisses each declared overlay that shows. One that can't be clicked yet is left for the next look. */
export async function dismissOverlays({
  driver,
  overlays,
  deadline,
  note,
}: StepContext): Promise<void> {
  async function showing(target: Target): Promise<UiElement[]> {
    const finding = await driver.find(target, { limit: 2, purpose: 'check' });
    return finding.state === 'found' ? finding.visible : [];
  }
  for (const { when, click } of overlays) {
    if ((await showing(when)).length === 0) continue;
    let buttons = await showing(click);
    // The page behind an overlay often has a "Close" of its own.
    if (buttons.length > 1)
      buttons = await showing({
        scope: when,
        ...(typeof click === 'string' ? { text: click } : click),
      });
    const [button, another] = buttons;
    deadline.signal.throwIfAborted();
    if (!button || another || (await driver.actions.click(button))) continue;
    const name = describeTarget(when);
    note(`Dismissed the overlay ${name}`);
    // While it fades, it mustn't be clicked again.
    await deadline.holdWhile(
      async () => ((await showing(when)).length > 0 ? `the overlay ${name} is leaving` : undefined),
      leaveMs,
    );
  }
}

import type { Locator } from '@playwright/test';
import { isCall } from '../../../replay/src/journal.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import type { StepContext } from '../../../replay/src/steps/context.ts';
import { quote } from '../../../replay/src/wording.ts';
import { act, controlNow, hold, nameOf } from '../finding.ts';
import { unlessGone } from '../in-page.ts';
import { run } from '../run.ts';
import { step, type Timed } from '../step.ts';

export async function choose(
  context: StepContext,
  target: Locator,
  options: string[],
): Promise<void> {
  const { journal, settling, lateChecks } = context;
  const dialogCount = run.dialogCount;
  const { held, element, value, heading } = await act(context, target, async (found) => {
    if (found.element.control !== 'select')
      return new NotYet(`${found.element.preview} is not a <select>`);
    const list = await hold(found.locator);
    if (list instanceof NotYet) return list;
    const focused = await list.evaluate(({ tools, ref }) => tools.focus(ref, 'keys'));
    // A list that is dressed up by a script may hand its focus on.
    if (
      'obstacle' in focused &&
      !/^(the focus stays|it doesn't take the focus)/.test(focused.obstacle)
    )
      return new NotYet(focused.obstacle);
    // This call doesn't wait, so its answer comes back even if the choice leaves the page.
    const choice = await list.evaluate(
      ({ tools, ref }, wanted) => tools.select(ref, wanted, true),
      options,
    );
    if ('obstacle' in choice) return new NotYet(choice.obstacle);
    return { ...choice, held: list, element: found.element };
  });
  const goal = `${nameOf(target)} to keep the value ${quote(value)}`;
  const valueNow = async (): Promise<string> => (await controlNow(held, target))?.value ?? value;
  // A menu of commands goes back to its heading after each one.
  const isReset = (actual: string): boolean =>
    actual === element.value && (actual === '' || actual === heading);
  const hasDoneSomething = async (): Promise<boolean> =>
    run.dialogCount > dialogCount ||
    journal.requests.some(
      (entry) =>
        entry.action === journal.actions.latest &&
        // Where the first option is a value like any other, a call shows only that the choice was lost.
        (element.value === '' || !isCall(entry)) &&
        !settling.work.isPolled(entry),
    ) ||
    ((await unlessGone(held.evaluate(({ tools }) => tools.hadEffects()))) ?? true);
  await context.driver.drawn();
  await context.patience.until(goal, async () => {
    const actual = await valueNow();
    return actual === value || isReset(actual) ? undefined : new NotYet(`it has ${quote(actual)}`);
  });
  await lateChecks.readBack(context, {
    goal,
    async look() {
      const actual = await valueNow();
      if (actual === value) return undefined;
      const wasCommand = isReset(actual) && !lateChecks.hasRefusal && (await hasDoneSomething());
      return wasCommand ? undefined : new NotYet(`it has ${quote(actual)}`);
    },
  });
}

/** Fails if the list drops the choice, unless the choice made something else happen. */
export function select(
  target: Locator,
  value: string | string[],
  options: Timed = {},
): Promise<void> {
  const fields = { type: 'select', title: `Choose from ${nameOf(target)}`, ...options };
  return step(target.page(), fields, (context) => choose(context, target, [value].flat()));
}

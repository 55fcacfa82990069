import type { Locator, Page } from '@playwright/test';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import type { StepContext } from '../../../replay/src/steps/context.ts';
import { checkedState } from '../../../replay/src/steps/pointer.ts';
import {
  act,
  FalseStart,
  findOne,
  type Found,
  type Held,
  hold,
  isToggle,
  nameOf,
  stateOf,
} from '../finding.ts';
import { elementWith, inFrame, unlessGone } from '../in-page.ts';
import { run } from '../run.ts';
import { step, type Timed, timeLeft } from '../step.ts';

type Clicking = Pick<
  NonNullable<Parameters<Locator['click']>[0]>,
  'position' | 'button' | 'clickCount' | 'modifiers'
>;
type Aimed = Pick<Clicking, 'position'>;

/** A transparent element counts only if the pointer makes it show. */
async function revealed(context: StepContext, found: Found): Promise<NotYet | undefined> {
  if (found.element.unseen !== 'transparent') return undefined;
  await found.locator.hover({ ...timeLeft(context), force: true });
  const held = await hold(found.locator);
  if (held instanceof NotYet) return held;
  const isUnseen = await held.evaluate(async ({ tools, element }) => {
    await tools.drawn();
    return !element || tools.isOutOfSight(element);
  });
  return isUnseen ? new NotYet('it is fully transparent') : undefined;
}

/** Gives the tries of one click. The app sees one press, however many it takes. */
function clicker(
  context: StepContext,
  options: Clicking = {},
): (found: Found) => Promise<Held | NotYet | FalseStart> {
  let wasPressed = false;
  return async (found) => {
    if (!found.element.enabled) return new NotYet('it is disabled');
    const held = (await revealed(context, found)) ?? (await hold(found.locator));
    if (held instanceof NotYet) return held;
    const clicking = { ...options, ...timeLeft(context) };
    const surface = await held.evaluate(
      ({ tools, element }, isForced) => tools.surfaceOf(element, isForced),
      run.watcher.stranded.has(found.locator.page().mainFrame()),
    );
    const forced = options.position ? undefined : surface;
    // The guard would take the click on an overlay's button for a stray one.
    if (forced || (!run.hasOverlays && !options.clickCount))
      await held.evaluate(({ tools, element }, how) => tools.guardClick(element, how), {
        hidePress: wasPressed,
        isForced: forced !== undefined,
      });
    const pressing = forced
      ? elementWith(held.frame, forced.ref).click({
          ...clicking,
          position: { x: forced.x, y: forced.y },
          force: true,
          noWaitAfter: true,
        })
      : found.locator.click(clicking);
    const stranding = new Promise<void>((done) => (run.watcher.onStranded = done));
    const release = (): Promise<{ slipped?: boolean; strayedTo?: string } | undefined> =>
      unlessGone(held.evaluate(({ tools }) => tools.release()));
    await Promise.race([pressing, stranding]).catch(async (error: unknown) => {
      await release();
      throw error;
    });
    const { slipped, strayedTo } = (await release()) ?? {};
    wasPressed ||= slipped ?? false;
    return slipped || strayedTo ? new FalseStart('it moves away from the pointer') : held;
  };
}

export async function afterInput(context: StepContext, page: Page): Promise<void> {
  // By the next frame, a navigation that the input has begun is known.
  await context.driver.drawn();
  // A pop-up often closes once its request is answered, and the next step is then its opener's.
  if (!page.isClosed() && (await page.opener())) await context.settling.settle(context);
}

export function click(
  target: Locator,
  { timeout, ...options }: Clicking & Timed = {},
): Promise<void> {
  const fields = { type: 'click', title: `Click ${nameOf(target)}`, timeout };
  return step(target.page(), fields, async (context) => {
    await act(context, target, clicker(context, options), { orUnseen: isToggle }).catch(
      (error: unknown) => {
        const hasClosedIt =
          target.page().isClosed() && run.journal.actions.latest?.record === context.record;
        if (!hasClosedIt) throw error;
      },
    );
    await afterInput(context, target.page());
  });
}

export function hover(target: Locator, { timeout, position }: Aimed & Timed = {}): Promise<void> {
  return step(
    target.page(),
    { type: 'hover', title: `Hover over ${nameOf(target)}`, timeout },
    (context) =>
      act(context, target, async (found) => {
        const problem = await revealed(context, found);
        return problem ?? found.locator.hover({ position, ...timeLeft(context) });
      }),
  );
}

/** Also reaches a box through its label, and fails if the page takes the click back. */
export function setChecked(target: Locator, checked: boolean, options: Timed = {}): Promise<void> {
  const type = checked ? 'check' : 'uncheck';
  const title = `${checked ? 'Check' : 'Uncheck'} ${nameOf(target)}`;
  const wanted = { orUnseen: isToggle };
  return step(target.page(), { type, title, ...options }, async (context) => {
    const clickOn = clicker(context);
    const clicked = await act(
      context,
      target,
      async (found) => {
        const { element } = found;
        if (!isToggle(element)) return new NotYet(checkedState(element));
        if (element.checked === checked) return undefined;
        if (!checked && element.role === 'radio')
          return new NotYet('a radio button is unchecked only by checking another');
        const held = await clickOn(found);
        return held instanceof NotYet || held instanceof FalseStart ? held : { ...found, held };
      },
      wanted,
    );
    if (!clicked) return;
    /** Gives nothing if the box has left, as a task does from a list of open ones when it is ticked. */
    const boxNow = async (): Promise<UiElement | undefined> => {
      const same = await stateOf(clicked.held);
      if (same || target.page().isClosed() || String(target).includes('"nthUsable"')) return same;
      const redrawn = await findOne(target, wanted);
      const hasLeft = redrawn instanceof NotYet || redrawn.matches.total < clicked.matches.total;
      return hasLeft ? undefined : redrawn.element;
    };
    // From partly checked, one click leads to only one of the two ends.
    let wasMixed = clicked.element.checked === 'mixed';
    const look = async (): Promise<NotYet | undefined> => {
      const now = await boxNow();
      if (!now || now.checked === checked) return undefined;
      if (wasMixed && now.checked !== 'mixed')
        wasMixed = (await clickOn(clicked)) instanceof NotYet;
      return new NotYet(checkedState(now));
    };
    const goal = `${nameOf(target)} to be ${type}ed by its click`;
    await context.driver.drawn();
    await context.patience.until(goal, look);
    await context.lateChecks.readBack(context, { goal, look });
  });
}

export function drag(
  target: Locator,
  destination: Locator,
  { timeout, position, toPosition }: Aimed & Timed & { toPosition?: Aimed['position'] } = {},
): Promise<void> {
  const page = target.page();
  const timersToEnd = (): Promise<unknown> =>
    unlessGone(inFrame(page.mainFrame(), (tools) => tools.timersToEnd()));
  async function pointOn(locator: Locator, at: Aimed['position']): Promise<[number, number]> {
    const { x = 0, y = 0, width = 0, height = 0 } = (await locator.boundingBox()) ?? {};
    return [x + (at?.x ?? width / 2), y + (at?.y ?? height / 2)];
  }
  return step(page, { type: 'drag', title: `Drag ${nameOf(target)}`, timeout }, async (context) => {
    await act(context, target, async ({ locator }) => {
      await locator.hover({ position, ...timeLeft(context) });
      const [x, y] = await pointOn(locator, position);
      await page.mouse.down();
      // Some drags begin after a long press, others after some travel. Drop zones may show only then.
      await timersToEnd();
      await page.mouse.move(x + 8, y + 8, { steps: 3 });
    });
    await act(context, destination, async ({ locator }) => {
      await locator.evaluate((zone) =>
        zone.scrollIntoView({ block: 'nearest', behavior: 'instant' }),
      );
      const [x, y] = await pointOn(locator, toPosition);
      await page.mouse.move(x, y, { steps: 8 });
      await timersToEnd();
      await page.mouse.move(x, y);
      await page.mouse.up();
    });
  });
}

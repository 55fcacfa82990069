import type { Locator } from '@playwright/test';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import type { Actions, Outcome } from '../../../replay/src/driver/input.ts';
import type { StepContext } from '../../../replay/src/steps/context.ts';
import { pointerSteps } from '../../../replay/src/steps/pointer.ts';
import { type Held, locatorOf, nameOf, withHeld } from '../finding.ts';
import { elementWith, inFrame, unlessGone } from '../in-page.ts';
import { run } from '../run.ts';
import { afterInput, handle, hasSentInput, step, type Timed, timeLeft } from '../step.ts';

type Clicking = Pick<
  NonNullable<Parameters<Locator['click']>[0]>,
  'position' | 'button' | 'clickCount' | 'modifiers'
>;
type Aimed = Pick<Clicking, 'position'>;

/** A transparent element counts only if the pointer makes it show. */
async function revealed(context: StepContext, element: UiElement): Promise<Outcome> {
  if (element.unseen !== 'transparent') return undefined;
  await locatorOf(element).hover({ ...timeLeft(context), force: true });
  return withHeld(element, async ({ world, ref }) =>
    (await world.call('staysUnseen', ref)) ? { obstacle: 'it is fully transparent' } : undefined,
  );
}

/** Gives the tries of one click. The app sees one press, however many it takes. */
function clickTries(context: StepContext, options: Clicking = {}): Actions['click'] {
  let wasPressed = false;
  async function clickOnce(locator: Locator, { world, ref }: Held): Promise<Outcome> {
    const clicking = { ...options, ...timeLeft(context) };
    const isStranded = run.watcher.stranded.has(world.tab.mainFrame());
    const surface = await world.call('surfaceOf', ref, isStranded);
    const forced = options.position ? undefined : surface;
    // The guard would take the click on an overlay's button for a stray one.
    if (forced || (!run.hasOverlays && !options.clickCount))
      await world.call('guardClick', ref, wasPressed, forced !== undefined);
    const pressing = forced
      ? elementWith(world.frame, forced.ref).click({
          ...clicking,
          position: { x: forced.x, y: forced.y },
          force: true,
          noWaitAfter: true,
        })
      : locator.click(clicking);
    const stranding = new Promise<void>((done) => (run.watcher.onStranded = done));
    const release = (): Promise<{ slipped?: boolean; strayedTo?: string } | undefined> =>
      unlessGone(world.call('release'));
    await Promise.race([pressing, stranding]).catch(async (error: unknown) => {
      await release();
      throw error;
    });
    const { slipped, strayedTo } = (await release()) ?? {};
    wasPressed ||= slipped ?? false;
    return slipped || strayedTo
      ? { obstacle: 'it moves away from the pointer', begun: true }
      : undefined;
  }
  return async (element) => {
    if (!element.enabled) return { obstacle: 'it is disabled' };
    const problem = await revealed(context, element);
    return problem ?? withHeld(element, (held) => clickOnce(locatorOf(element), held));
  };
}

function pointAt(
  context: StepContext,
  locator: Locator,
  actions: Partial<Actions>,
  fields = {},
): Promise<void> {
  return handle(pointerSteps, context, { ...fields, target: { locator } }, { actions });
}

export function click(
  target: Locator,
  { timeout, ...options }: Clicking & Timed = {},
): Promise<void> {
  const fields = { type: 'click', title: `Click ${nameOf(target)}`, timeout };
  return step(target.page(), fields, async (context) => {
    await pointAt(context, target, { click: clickTries(context, options) }).catch(
      (error: unknown) => {
        // A click may close its own tab.
        if (!target.page().isClosed() || !hasSentInput(context)) throw error;
      },
    );
    await afterInput(context, target.page());
  });
}

export function hover(target: Locator, { timeout, position }: Aimed & Timed = {}): Promise<void> {
  const fields = { type: 'hover', title: `Hover over ${nameOf(target)}`, timeout };
  return step(target.page(), fields, (context) => {
    async function moveOver(element: UiElement): Promise<Outcome> {
      const problem = await revealed(context, element);
      if (!problem) await locatorOf(element).hover({ position, ...timeLeft(context) });
      return problem;
    }
    return pointAt(context, target, { hover: moveOver });
  });
}

/** Also reaches a box through its label, and fails if the page takes the click back. */
export function setChecked(target: Locator, checked: boolean, options: Timed = {}): Promise<void> {
  const type = checked ? 'check' : 'uncheck';
  const title = `${checked ? 'Check' : 'Uncheck'} ${nameOf(target)}`;
  return step(target.page(), { type, title, ...options }, (context) =>
    pointAt(context, target, { click: clickTries(context) }),
  );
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
  return step(page, { type: 'drag', title: `Drag ${nameOf(target)}`, timeout }, (context) => {
    async function grab(element: UiElement): Promise<undefined> {
      await locatorOf(element).hover({ position, ...timeLeft(context) });
      const [x, y] = await pointOn(locatorOf(element), position);
      await page.mouse.down();
      // Some drags begin after a long press, others after some travel. Drop zones may show only then.
      await timersToEnd();
      await page.mouse.move(x + 8, y + 8, { steps: 3 });
    }
    async function drop(element: UiElement): Promise<undefined> {
      await locatorOf(element).evaluate((zone) =>
        zone.scrollIntoView({ block: 'nearest', behavior: 'instant' }),
      );
      const [x, y] = await pointOn(locatorOf(element), toPosition);
      await page.mouse.move(x, y, { steps: 8 });
      await timersToEnd();
      await page.mouse.move(x, y);
      await page.mouse.up();
    }
    const actions = { grab, drop, abortDrag: async () => {} };
    return pointAt(context, target, actions, { to: { locator: destination } });
  });
}

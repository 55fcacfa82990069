import type { Locator, Page } from '@playwright/test';
import type { Actions } from '../../../replay/src/driver/input.ts';
import { scrollSteps } from '../../../replay/src/steps/scroll.ts';
import { isPage, nameOf, pageOf, withHeld, worldOf } from '../finding.ts';
import { handle, step, type Timed } from '../step.ts';

function scrollStep(
  area: Locator | Page,
  title: string,
  fields: object,
  timeout?: number,
): Promise<void> {
  const page = pageOf(area);
  const world = worldOf(page.mainFrame());
  return step(page, { type: 'scroll', title, timeout }, async (context) => {
    const scrollOnce: Actions['scroll'] = async (element, { move }) => {
      const result = await (element
        ? withHeld(element, (held) => held.world.call('scroll', held.ref, move))
        : world.call('scroll', null, move));
      if (!('wheelAt' in result)) return result;
      // Nothing scrolls natively here, but a script may listen for the wheel.
      await page.mouse.move(result.wheelAt.x, result.wheelAt.y);
      await page.mouse.wheel(result.by.x, result.by.y);
      await context.driver.drawn();
      return { moved: true };
    };
    await context.beforeInput();
    const target = isPage(area) ? undefined : { locator: area };
    await handle(scrollSteps, context, { ...fields, target }, { actions: { scroll: scrollOnce } });
  });
}

/** Scrolls an area by a distance or to an end. With neither, brings an element into view. */
export function scroll(
  area: Locator | Page,
  { by, to, timeout }: Timed & { by?: { x?: number; y?: number }; to?: 'top' | 'bottom' } = {},
): Promise<void> {
  return scrollStep(area, `Scroll ${nameOf(area)}`, { by, to }, timeout);
}

/** Goes down a page at a time, until an element shows. */
export function scrollUntil(
  area: Locator | Page,
  wanted: Locator,
  timeout?: number,
): Promise<void> {
  return scrollStep(area, `Scroll to ${nameOf(wanted)}`, { until: { locator: wanted } }, timeout);
}

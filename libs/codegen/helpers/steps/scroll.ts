import { setTimeout as sleep } from 'node:timers/promises';
import type { Locator, Page } from '@playwright/test';
import type { ScrollMove } from '../../../probe/src/protocol.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import type { StepContext } from '../../../replay/src/steps/context.ts';
import { act, beforeInput, findOne, hold, isPage, look, nameOf, pageOf } from '../finding.ts';
import { step, type Timed } from '../step.ts';

async function scrollOnce(
  context: StepContext,
  area: Locator | Page,
  move: ScrollMove,
): Promise<boolean | NotYet> {
  const found = isPage(area) ? { locator: area.locator(':root') } : await findOne(area);
  const held = found instanceof NotYet ? found : await hold(found.locator);
  if (held instanceof NotYet) return held;
  const result = await held.evaluate(
    ({ tools, ref }, given) => tools.scroll(given.isPage ? null : ref, given.move),
    { move, isPage: isPage(area) },
  );
  if ('obstacle' in result) return new NotYet(result.obstacle);
  if ('moved' in result) return result.moved;
  // Nothing scrolls natively here, but a script may listen for the wheel.
  const { mouse } = pageOf(area);
  await mouse.move(result.wheelAt.x, result.wheelAt.y);
  await mouse.wheel(result.by.x, result.by.y);
  await context.driver.drawn();
  return true;
}

const intoView = (locator: Locator): Promise<void> =>
  locator.evaluate((element) => element.scrollIntoView({ block: 'center', behavior: 'instant' }));

/** Scrolls an area by a distance or to an end. With neither, brings an element into view. */
export function scroll(
  area: Locator | Page,
  { by, to, timeout }: Timed & { by?: { x?: number; y?: number }; to?: 'top' | 'bottom' } = {},
): Promise<void> {
  const page = pageOf(area);
  const title = `Scroll ${nameOf(area)}`;
  return step(page, { type: 'scroll', title, timeout }, async (context) => {
    const move = by ?? to;
    if (!move)
      return isPage(area) ? undefined : act(context, area, ({ locator }) => intoView(locator));
    await context.settling.finishScripts(context);
    await beforeInput(context, page);
    await context.patience.until(`to scroll ${nameOf(area)}`, () =>
      scrollOnce(context, area, move),
    );
  });
}

/** Goes down a page at a time. From the end it starts over more slowly, for lists that draw late. */
export function scrollUntil(
  area: Locator | Page,
  wanted: Locator,
  timeout?: number,
): Promise<void> {
  const title = `Scroll to ${nameOf(wanted)}`;
  return step(wanted.page(), { type: 'scroll', title, timeout }, async (context) => {
    const { settling, journal } = context;
    const shown = async (): Promise<Locator | undefined> => {
      const found = await look(wanted);
      const [first] = found instanceof NotYet ? [] : found.action.visible;
      return first && wanted.nth(Number(first.ref));
    };
    await settling.finishScripts(context);
    await beforeInput(context, wanted.page());
    let movedAt = performance.now();
    let pauseMs = 0;
    await context.patience.until(`scrolling to show ${nameOf(wanted)}`, async () => {
      const element = await shown();
      if (element) {
        await element.evaluateAll(([one]) =>
          one?.scrollIntoView({ block: 'nearest', behavior: 'instant' }),
        );
        // A list that draws late can give a row to another item just after it was seen.
        await settling.settleWithin(context);
        if (await shown()) return undefined;
      }
      const { requestCount } = journal;
      const moved = await scrollOnce(context, area, 'page');
      if (moved instanceof NotYet) return moved;
      if (journal.requestCount > requestCount) await settling.settleWithin(context);
      if (!moved && performance.now() - movedAt < 1000) return new NotYet('the end was reached');
      if (!moved) {
        await scrollOnce(context, area, 'top');
        pauseMs += 150;
      }
      await sleep(pauseMs);
      movedAt = performance.now();
      return new NotYet('it never showed');
    });
  });
}

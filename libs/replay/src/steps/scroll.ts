import { setTimeout as sleep } from 'node:timers/promises';
import { describeTarget, type Target } from '@matinee/steps';
import type { UiElement } from '../driver/element.ts';
import type { ScrollRequest } from '../driver/input.ts';
import { NotYet } from '../step-deadline.ts';
import { act } from './act.ts';
import type { Handlers, StepContext } from './context.ts';
import { look, lookForOne } from './locate.ts';

const restAtEndMs = 1000;
const slowerByMs = 150;

async function scrollOnce(
  context: StepContext,
  target: Target | undefined,
  move: ScrollRequest['move'],
): Promise<boolean | NotYet> {
  let element: UiElement | undefined;
  if (target !== undefined) {
    const found = await lookForOne(context, target);
    if (found instanceof NotYet) return found;
    element = found.element;
  }
  const result = await context.driver.actions.scroll(element, { move });
  return 'obstacle' in result ? new NotYet(result.obstacle) : result.moved;
}

/** A list that draws late can give a row to another item just after it was seen. */
async function stays(context: StepContext, target: Target): Promise<boolean> {
  await context.settling.settleWithin(context);
  const matches = await look(context, target);
  return !(matches instanceof NotYet) && matches.visible.length > 0;
}

/** Goes down a page at a time. From the end it starts over more slowly, for lists that draw late. */
async function scrollUntil(
  context: StepContext,
  target: Target | undefined,
  until: Target,
): Promise<void> {
  const { driver, deadline, trafficLog } = context;
  let lastMoved = deadline.elapsedMs;
  let pauseMs = 0;
  await deadline.until(`scrolling to show ${describeTarget(until)}`, async () => {
    for (;;) {
      const matches = await look(context, until);
      const wanted = matches instanceof NotYet ? undefined : matches.visible[0];
      if (wanted && !(await driver.actions.scrollIntoView(wanted)) && (await stays(context, until)))
        return undefined;
      if (deadline.elapsedMs >= deadline.timeoutMs)
        return matches instanceof NotYet ? matches : new NotYet('it never showed');

      const requests = trafficLog.requestCount;
      const moved = await scrollOnce(context, target, 'page');
      if (moved instanceof NotYet) return moved;
      if (moved) {
        if (trafficLog.requestCount > requests) await context.settling.settleWithin(context);
        await sleep(pauseMs, undefined, { signal: deadline.signal });
        lastMoved = deadline.elapsedMs;
        continue;
      }
      if (deadline.elapsedMs - lastMoved > Math.min(restAtEndMs, deadline.timeoutMs / 4)) {
        await scrollOnce(context, target, 'top');
        pauseMs += slowerByMs;
        await sleep(pauseMs, undefined, { signal: deadline.signal });
        lastMoved = deadline.elapsedMs;
      }
      return new NotYet('the end was reached without it');
    }
  });
}

export const scrollSteps: Handlers<'scroll'> = {
  async scroll({ target, by, to, until }, context) {
    await context.settling.finishScripts(context);
    if (until !== undefined) {
      const frame = typeof until === 'string' ? undefined : until.frame;
      return scrollUntil(context, target ?? (frame && { css: 'html', frame }), until);
    }
    const move = by ?? to;
    if (move !== undefined) {
      const subject = target === undefined ? 'the page' : describeTarget(target);
      await context.deadline.until(`to scroll ${subject}`, () => scrollOnce(context, target, move));
    } else if (target !== undefined) {
      await act(context, 'scroll to', target, (element) =>
        context.driver.actions.scrollIntoView(element),
      );
    }
  },
};

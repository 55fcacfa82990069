import { setTimeout as sleep } from 'node:timers/promises';
import type { Actions, FillOptions, Obstacle, Outcome, UiElement } from '@matinee/replay';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import { askAbout, type ProbeElement, probeElementOf } from './finding.ts';
import { deliver, typeBurst, typeText } from './input.ts';
import { click, drop, grab, hover, release } from './pointer.ts';
import type { WebSession } from './session.ts';

const slowKeyMs = 50;
/** A busy machine can take this long over a frame. A page that takes longer is not painting. */
const slowFrameMs = 2000;

/** One try at an action. A page that goes away before the input is sent is one more obstacle. */
export function tryOn<Result>(
  session: WebSession,
  element: UiElement,
  act: (held: ProbeElement) => Promise<Result>,
): Promise<Result | Obstacle> {
  const attempt = async (): Promise<Result> => act(probeElementOf(session.tab, element));
  return unlessInterrupted(attempt(), (obstacle) => ({ obstacle }));
}

/** For the call that makes a change. If a navigation interrupts it, the change caused that. */
export function commit<Result>(call: Promise<Result>): Promise<Result | undefined> {
  return unlessInterrupted(call, ignore);
}

async function typeOver(
  { world, ref }: ProbeElement,
  text: string,
  { secret, pace }: FillOptions,
): Promise<Outcome> {
  const slowly = pace === 'slowly';
  const { tab } = world;
  const field = await world.call('focus', ref, 'replace');
  if ('obstacle' in field) return field;
  // An editor with its own model of the selection knows only what it was told by keys.
  if (!field.isNative) await deliver(tab, tab.keyboard.press('ControlOrMeta+a'));
  if (text === '' && !field.isEmpty) await deliver(tab, tab.keyboard.press('Backspace'));
  let isPainting = true;
  // The guard can't see keys that go to another frame, so a secret is not left to it.
  for (const part of secret || slowly ? Array.from(text) : [text]) {
    if (secret && !(await world.call('hasFocus', ref)))
      return { obstacle: 'the page moves the focus away', begun: true };
    const isBurst = pace === 'at once' && field.isNative;
    await typeText(tab, isBurst ? await typeBurst(world, part) : part);
    if (!slowly) continue;
    await sleep(slowKeyMs);
    isPainting &&= (await commit(world.call('paints', slowFrameMs))) ?? false;
  }
  const { strayedTo } = await release(world);
  return strayedTo === undefined
    ? undefined
    : { obstacle: `the page moves the focus to ${strayedTo}`, begun: true };
}

async function setWhole({ world, ref }: ProbeElement, value: string): Promise<Outcome> {
  const field = await world.call('focus', ref, 'append');
  return 'obstacle' in field ? field : commit(world.call('setValue', ref, value));
}

async function fill(held: ProbeElement, text: string, options: FillOptions): Promise<Outcome> {
  let outcome: Outcome = { obstacle: 'it was interrupted' };
  try {
    outcome = await typeOver(held, text, options);
    return outcome;
  } finally {
    if (outcome) void release(held.world).catch(ignore);
  }
}

export function actionsOf(session: WebSession): Actions {
  return {
    click: (element, options) => tryOn(session, element, (held) => click(held, options)),
    hover: (element, position) => tryOn(session, element, (held) => hover(held, position)),
    grab: (element, position) => tryOn(session, element, (held) => grab(held, position)),
    drop: (element, position) => tryOn(session, element, (held) => drop(held, position)),
    finishAnimations: (element, withinMs) =>
      askAbout(session.tab, element, ({ world, ref }) =>
        world.call('finishAnimations', ref, withinMs),
      ),
    async abortDrag() {
      const { tab } = session;
      await deliver(tab, tab.keyboard.press('Escape'));
      await deliver(tab, tab.mouse.up());
    },
    focus: (element, purpose) =>
      tryOn(session, element, async ({ world, ref }) => {
        const field = await world.call('focus', ref, purpose);
        return 'obstacle' in field ? field : undefined;
      }),
    fill: (element, text, options) =>
      tryOn(session, element, (held) =>
        element.control === 'whole' ? setWhole(held, text) : fill(held, text, options),
      ),
    overwrite: (element, text, filler) =>
      askAbout(session.tab, element, ({ world, ref }) =>
        world.call('overwriteFields', ref, text, filler),
      ),
    select: (element, options) =>
      tryOn(session, element, async ({ world, ref }) => {
        const choice = await world.call('select', ref, options, false);
        if ('obstacle' in choice) return choice;
        const list = await world.call('focus', ref, 'keys');
        // A list that is dressed up as something else hands its focus on to that.
        if ('obstacle' in list && !list.isAboutFocus) return list;
        return (await commit(world.call('select', ref, options, true))) ?? choice;
      }),
    scrollIntoView: (element) =>
      tryOn(session, element, ({ world, ref }) => world.call('reveal', ref, false)),
    scroll(element, { move }) {
      const { tab } = session;
      async function scroll(): Promise<Obstacle | { moved: boolean }> {
        const { world, ref } = element
          ? probeElementOf(tab, element)
          : { world: await tab.mainWorld(), ref: null };
        const result = await world.call('scroll', ref, move);
        if (!('wheelAt' in result)) return result;
        const point =
          world.host && element
            ? {
                x: element.box.x + element.box.width / 2,
                y: element.box.y + element.box.height / 2,
              }
            : result.wheelAt;
        await deliver(tab, tab.mouse.move(point.x, point.y));
        await deliver(tab, tab.mouse.wheel(result.by.x, result.by.y));
        await commit(world.call('nextChange', 50));
        // What an app makes of a wheel can't be measured, so it is taken to have moved.
        return { moved: true };
      }
      return unlessInterrupted(scroll(), (obstacle) => ({ obstacle }));
    },
  };
}

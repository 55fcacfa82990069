import { type AimRequest, type GuardReport, transparent } from '@matinee/probe';
import { type ClickOptions, type Obstacle, type Outcome, type Point } from '@matinee/replay';
import { ignore, unlessInterrupted } from '../base/errors.ts';
import type { ProbeElement } from './finding.ts';
import { deliver } from './input.ts';
import { timersToEnd } from './work.ts';
import type { World } from './world.ts';

function worldsAround(world: World): World[] {
  return world.host ? [world, ...worldsAround(world.host.world)] : [world];
}

/** Removes the guards. A document that has gone took its guard along. */
export async function release(world: World): Promise<GuardReport> {
  const reports = worldsAround(world).map((each) =>
    unlessInterrupted(each.call('release'), ignore),
  );
  return Object.assign({}, ...(await Promise.all(reports))) as GuardReport;
}

/** A point in the tab's viewport that reaches the element through every frame around it. */
async function pointFor(
  { world, ref }: ProbeElement,
  request: AimRequest,
): Promise<Point | Obstacle> {
  let point = await world.call('aim', ref, request);
  for (let { host } = world; host && !('obstacle' in point); { host } = host.world) {
    point = await host.world.call('aimThrough', host.ref, point, request);
    if ('obstacle' in point) await world.call('reveal', ref, true);
  }
  return point;
}

/** Aims, sends input to that point, and tells whether it arrived. */
async function aimed(
  held: ProbeElement,
  request: AimRequest,
  send: (point: Point) => Promise<void>,
): Promise<Obstacle | GuardReport> {
  const { world } = held;
  try {
    const point = await pointFor(held, request);
    if ('obstacle' in point) {
      if (world.host) await release(world);
      if (point.obstacle === transparent.obstacle) await hover(held, request.position);
      return point;
    }
    await deliver(world.tab, send(point));
  } catch (error) {
    void release(world).catch(ignore);
    throw error;
  }
  const report = await release(world);
  return report.strayedTo === undefined
    ? report
    : { obstacle: `${report.strayedTo} gets in the way` };
}

const outcomeOf = (result: Obstacle | GuardReport): Outcome =>
  'obstacle' in result ? result : undefined;

export async function click(held: ProbeElement, options: ClickOptions = {}): Promise<Outcome> {
  const { position, button, count = 1, modifiers = [] } = options;
  const { keyboard, mouse } = held.world.tab;
  async function send({ x, y }: Point): Promise<void> {
    for (const key of modifiers) await keyboard.down(key);
    await mouse.click(x, y, { button, clickCount: count });
    for (const key of modifiers) await keyboard.up(key);
  }
  const isPlain = count === 1 && button !== 'right';
  const purpose = options.resume ? 'resume' : isPlain ? 'click' : 'clicks';
  const result = await aimed(held, { position, purpose }, send);
  if ('obstacle' in result) return result;
  return result.slipped
    ? { obstacle: 'it changes between the press and the release', begun: true }
    : undefined;
}

export async function hover(held: ProbeElement, position?: Point): Promise<Outcome> {
  const { mouse } = held.world.tab;
  return outcomeOf(
    await aimed(held, { position, purpose: 'hover' }, ({ x, y }) => mouse.move(x, y)),
  );
}

export async function grab(held: ProbeElement, position?: Point): Promise<Outcome> {
  const { tab } = held.world;
  const { mouse } = tab;
  let start = { x: 0, y: 0 };
  let isPressed = false;
  const result = await aimed(held, { position, purpose: 'grab' }, async (point) => {
    start = point;
    await mouse.move(point.x, point.y);
    isPressed = true;
    await mouse.down();
  });
  if ('obstacle' in result) {
    if (isPressed) await deliver(tab, mouse.up());
    return result;
  }
  // Some drags begin only after the pointer has been held still.
  await timersToEnd(held.world);
  // Others begin after some travel, and many drop zones show only then.
  await deliver(tab, mouse.move(start.x + 8, start.y + 8, { steps: 3 }));
  return undefined;
}

export async function drop(held: ProbeElement, position?: Point): Promise<Outcome> {
  const { world } = held;
  const { mouse } = world.tab;
  const result = await aimed(held, { position, purpose: 'drop' }, async ({ x, y }) => {
    await mouse.move(x, y, { steps: 8 });
    // Apps work out what is under the pointer after a move, and some of them on a timer.
    await timersToEnd(world);
    await mouse.move(x, y);
    await mouse.up();
  });
  return outcomeOf(result);
}

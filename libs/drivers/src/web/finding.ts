import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { FramePlacement } from '@matinee/probe';
import type { Finding, FindOptions, UiElement } from '@matinee/replay';
import { describeTarget, type Target } from '@matinee/steps';
import { ignore, Interrupted, unlessInterrupted } from '../base/errors.ts';
import { boxInTab, placementInTab, topPlacement } from './placement.ts';
import type { WebSession } from './session.ts';
import type { WebTab } from './tab.ts';
import type { World } from './world.ts';

/** A frame's world, and where its viewport lies in the tab's. */
interface PlacedFrame extends FramePlacement {
  world: World;
  /** Why nothing in it can be seen. */
  unseen?: UiElement['unseen'];
}

/** An element as the probe of its frame knows it. */
export interface ProbeElement {
  world: World;
  ref: string;
}

export function probeElementOf(tab: WebTab, element: UiElement): ProbeElement {
  const [frameId = '', ref = ''] = element.ref.split(' ');
  const world = tab.knownWorld(frameId);
  if (!world) throw new Interrupted('its page has gone');
  const interruption = tab.interruption(frameId);
  if (interruption) throw interruption;
  return { world, ref };
}

/** Gives nothing if the element's page has gone, or goes meanwhile. */
export function askAbout<Value>(
  tab: WebTab,
  element: UiElement,
  ask: (held: ProbeElement) => Promise<Value>,
): Promise<Value | undefined> {
  const attempt = async (): Promise<Value> => ask(probeElementOf(tab, element));
  return unlessInterrupted(attempt(), ignore);
}

export function inTab(place: PlacedFrame, element: UiElement): UiElement {
  const ref = `${place.world.frameId} ${element.ref}`;
  return { ...element, ref, box: boxInTab(element.box, place) };
}

async function topOf(tab: WebTab): Promise<PlacedFrame> {
  return { world: await tab.mainWorld(), ...topPlacement };
}

async function enter(outer: PlacedFrame, frameRef: string): Promise<PlacedFrame> {
  const { world } = outer;
  const inner = await world.call('placeFrame', frameRef);
  if ('obstacle' in inner) throw new Interrupted(inner.obstacle);
  return { world: await world.tab.worldIn(world, frameRef), ...placementInTab(inner, outer) };
}

/** An element and its scope are in one frame, which either of them can name. */
function frameOf(target: Target | undefined): Target | undefined {
  if (target === undefined || typeof target === 'string') return undefined;
  const ofScope = frameOf(target.scope);
  if (
    target.frame !== undefined &&
    ofScope !== undefined &&
    !isDeepStrictEqual(target.frame, ofScope)
  )
    throw new Error(`${describeTarget(target)} and its scope name different frames`);
  return target.frame ?? ofScope;
}

async function look(
  tab: WebTab,
  target: Target,
  options: FindOptions,
): Promise<[Finding, PlacedFrame]> {
  const frame = frameOf(target);
  let place = await topOf(tab);
  if (frame !== undefined) {
    const [frames, outer] = await look(tab, frame, {});
    if (frames.state !== 'found') return [frames, outer];
    const { visible, visibleTotal } = frames;
    if (!visible[0] || visible.length > 1) {
      const lost = { state: 'lost', part: 'frame', container: frame } as const;
      return [{ ...lost, visible, visibleTotal: visible.length && visibleTotal }, outer];
    }
    place = { ...(await enter(outer, visible[0].ref)), unseen: outer.unseen ?? visible[0].unseen };
  }
  const finding = await place.world.call('find', target, options);
  if (finding.state === 'invalid')
    throw new Error(`The target ${describeTarget(target)} is not valid: ${finding.reason}`);
  return [finding, place];
}

/** The document in which a target is looked for, unless its frame is lost. */
export async function placeOf(tab: WebTab, target: Target): Promise<PlacedFrame | undefined> {
  const [finding, place] = await look(tab, target, { limit: 0 });
  const isLost = finding.state === 'lost' && finding.part === 'frame';
  return isLost || finding.state === 'unavailable' ? undefined : place;
}

export function find(tab: WebTab, target: Target, options: FindOptions = {}): Promise<Finding> {
  const placed = look(tab, target, options).then(([finding, place]): Finding => {
    if (finding.state === 'unavailable') return finding;
    const visible = finding.visible.map((element) => inTab(place, element));
    if (finding.state === 'lost') return { ...finding, visible };
    const hidden = finding.hidden.map((element) => inTab(place, element));
    const { unseen } = place;
    if (!unseen || (options.purpose ?? 'action') === 'action')
      return { ...finding, visible, hidden };
    const inUnseenFrame = visible.map((element) => ({ ...element, visible: false, unseen }));
    return { ...finding, visibleTotal: 0, visible: [], hidden: [...inUnseenFrame, ...hidden] };
  });
  return unlessInterrupted(placed, (reason) => ({ state: 'unavailable', reason }) as const);
}

export function focused(tab: WebTab): Promise<UiElement | undefined> {
  async function within(place: PlacedFrame): Promise<UiElement | undefined> {
    const active = await place.world.call('focused');
    if (!active?.isFrame) return active && inTab(place, active.element);
    return within(await enter(place, active.element.ref));
  }
  return unlessInterrupted(topOf(tab).then(within), ignore);
}

export function readBack(tab: WebTab, element: UiElement): Promise<UiElement | undefined> {
  return askAbout(tab, element, async ({ world, ref }) => {
    const now = await world.call('readBack', ref);
    return now && { ...now, ref: element.ref, box: element.box };
  });
}

export function nextChange(session: WebSession, maxMs: number): Promise<void> {
  const { tab } = session;
  return new Promise((resolve) => {
    const stops = [tab.activity.add(done), session.changes.add(done)];
    const timer = setTimeout(done, maxMs);
    function done(): void {
      clearTimeout(timer);
      for (const stop of stops) stop();
      resolve();
    }
    tab
      .mainWorld()
      .then((world) =>
        tab.interruption(world.frameId) ? sleep(maxMs) : world.call('nextChange', maxMs),
      )
      .then(done, ignore);
  });
}

import type { Frame, Locator, Page } from '@playwright/test';
import type {
  FindOptions,
  Matches,
  UiElement,
  Unavailable,
} from '../../replay/src/driver/element.ts';
import type { Obstacle } from '../../replay/src/driver/input.ts';
import { NotYet } from '../../replay/src/step-deadline.ts';
import { single } from './filters.ts';
import { answerTo, inFrame, keep, type Tools, unlessGone } from './in-page.ts';
import type { Survey } from './page/survey.ts';
import { run } from './run.ts';

/** What Matinee's steps take for a target. */
export interface Located {
  locator: Locator;
  /** Its scope or frame, whose loss must not look like the target's absence. */
  within?: Locator;
}

export const isPage = (subject: Locator | Page): subject is Page => 'goto' in subject;
export const pageOf = (subject: Locator | Page): Page =>
  isPage(subject) ? subject : subject.page();

/** A locator as it is written in the test. */
export const nameOf = (subject: Locator | Page): string =>
  isPage(subject)
    ? 'the page'
    : String(subject)
        .replaceAll(/\.locator\('matinee=gather'\)|\.locator\('matinee=\["single",0\]'\)/g, '')
        .replaceAll(/\.locator\('matinee=\["(\w+)",(.*?)\]'\)/g, '.$1($2)');

export const isNth = (locator: Locator): boolean => String(locator).includes('"nthUsable"');

/** What a locator matches just now. It never waits. */
export async function surveyOf(subject: Locator | Page, limit = 5): Promise<Survey | NotYet> {
  const page = pageOf(subject);
  if (page.isClosed()) throw new Error('The tab has closed');
  const target = isPage(subject) ? page.locator(':root') : subject;
  const isFramed = String(target).includes('contentFrame');
  const destination = run.watcher.destination(page, isFramed);
  if (destination) return new NotYet(`the page is still on its way to ${destination}`);
  async function describe(most: number): Promise<Survey> {
    const { frame, kept, count } = await keep(target);
    run.watcher.frames.add(frame);
    const found = await inFrame(frame, (tools, all, given) => tools.survey(all, given), most, kept);
    if (found.list.total !== count) throw new Error('The page has changed its document');
    return found;
  }
  return answerTo(describe(isPage(subject) ? 0 : limit), run.hasOverlays ? 10_000 : undefined);
}

/** Playwright dismisses overlays whenever it waits for an element. */
export async function clearOverlays(page: Page): Promise<void> {
  if (run.hasOverlays) await unlessGone(page.locator(':root').waitFor(), 10_000);
}

/** The tools in one frame. */
interface World {
  tab: Page;
  frame: Frame;
  call: <Name extends keyof Tools>(
    name: Name,
    ...given: Parameters<Tools[Name]>
  ) => Promise<Awaited<ReturnType<Tools[Name]>>>;
}

export const worldOf = (frame: Frame): World => ({
  tab: frame.page(),
  frame,
  call: (name, ...given) => inFrame(frame, `(tools, _, given) => tools.${name}(...given)`, given),
});

/** An element in the page. */
export interface Held {
  world: World;
  ref: string;
}

async function hold(locator: Locator): Promise<Held> {
  const { frame, kept } = await keep(locator);
  // With a target, a ref notices that its row has been given to another item.
  const ref = await inFrame(frame, (tools, [one]) => one && tools.refOf(one, {}), undefined, kept);
  if (!ref) throw new Error('The page keeps replacing it');
  return { world: worldOf(frame), ref };
}

interface Place {
  /** Matches that element and no other. */
  locator: Locator;
  /** From the first action on it. */
  held?: Held;
}

/** Where each element is that a step has been told of. */
export const places = new WeakMap<UiElement, Place>();

export const locatorOf = (element: UiElement): Locator => (places.get(element) as Place).locator;

/** One try at an action. An element that has left the page is an obstacle. */
export async function withHeld<Result>(
  element: UiElement,
  action: (held: Held) => Promise<Result>,
): Promise<Result | Obstacle> {
  const place = places.get(element) as Place;
  const held = place.held ?? (await answerTo(hold(place.locator), 10_000));
  if (held instanceof NotYet) return { obstacle: held.finding };
  place.held = held;
  return action(held);
}

/** Asks about an element that has been acted on. Gives nothing if the page has moved on. */
export async function askAbout<Result>(
  element: UiElement,
  question: (held: Held) => Promise<Result>,
): Promise<Result | undefined> {
  const held = places.get(element)?.held;
  return held && unlessGone(question(held));
}

export function findingIn(
  found: Survey | NotYet,
  target: Locator,
  { purpose = 'action', attribute }: FindOptions = {},
): Matches | Unavailable {
  if (found instanceof NotYet) return { state: 'unavailable', reason: found.finding };
  if (found.noPage) return { state: 'unavailable', reason: found.noPage };
  const { action, attributes, [purpose]: matches } = found;
  for (const element of [...matches.visible, ...matches.hidden]) {
    const isOnly = action.visibleTotal === 1 && action.visible[0]?.ref === element.ref;
    const locator = isOnly ? target.locator(single) : target.nth(Number(element.ref));
    places.set(element, { locator });
    element.attribute = attribute && attributes[element.ref]?.[attribute.toLowerCase()];
  }
  return matches;
}

async function whyLost(container: Locator): Promise<NotYet | undefined> {
  const found = await surveyOf(container, 0);
  if (found instanceof NotYet) return found;
  if (found.list.total === 1 && !found.noPage && !found.list.loading) return undefined;
  return new NotYet(found.noPage ?? `${nameOf(container)} doesn't show exactly once`);
}

export async function findNow(
  { locator, within }: Located,
  options?: FindOptions,
): Promise<Matches | Unavailable> {
  const found = await surveyOf(locator, options?.limit);
  return findingIn((within && (await whyLost(within))) ?? found, locator, options);
}

import type { Frame, Locator, Page } from '@playwright/test';
import type { Matches, UiElement } from '../../replay/src/driver/element.ts';
import { failure, NotYet } from '../../replay/src/patience.ts';
import type { StepContext } from '../../replay/src/steps/context.ts';
import { theOne } from '../../replay/src/steps/locate.ts';
import { single } from './filters.ts';
import { answerTo, inFrame, keep, type Tools, unlessGone } from './in-page.ts';
import type { Purpose, Survey } from './page/survey.ts';
import { run } from './run.ts';
import { checkedLater } from './test-file.ts';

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

export async function look(subject: Locator | Page, limit?: number): Promise<Survey | NotYet> {
  // Playwright dismisses overlays whenever it waits for an element.
  if (run.hasOverlays) await unlessGone(pageOf(subject).locator(':root').waitFor(), 10_000);
  return surveyOf(subject, limit);
}

export interface Wanted {
  purpose?: Purpose;
  /** Takes a match that is out of sight by its nature, if this accepts it and none shows. */
  orUnseen?: (element: UiElement) => boolean;
}

export const isToggle = ({ control }: UiElement): boolean => control === 'toggle';

export function oneIn(found: Survey | NotYet, wanted: Wanted = {}): UiElement | NotYet {
  if (found instanceof NotYet) return found;
  if (found.noPage) return new NotYet(found.noPage);
  return theOne({}, found[wanted.purpose ?? 'action'], wanted);
}

/** Call it just before input. Only a check that didn't hold then shows that the input has had its effect. */
export async function beforeInput(context: StepContext, page: Page): Promise<void> {
  await context.lateChecks.beforeInput(context).catch((late) => run.blame(late));
  const subjects = page.isClosed() ? [] : checkedLater(page);
  if (subjects.length > 0) await context.settling.finishQuickCalls(context);
  const surveys = new Map<string, Survey>();
  const began = performance.now();
  await Promise.all(
    subjects.map(async (subject) => {
      const found = await surveyOf(subject, 2);
      if (!(found instanceof NotYet)) surveys.set(nameOf(subject), found);
    }),
  );
  context.patience.extend(performance.now() - began);
  run.before = { page, surveys };
  context.journal.actions.begin(context.record);
}

export interface Found {
  /** Matches that element and no other. */
  locator: Locator;
  element: UiElement;
  matches: Matches;
}

export async function findOne(target: Locator, wanted?: Wanted): Promise<Found | NotYet> {
  const found = await look(target);
  const element = oneIn(found, wanted);
  if (element instanceof NotYet) return element;
  const matches = (found as Survey).action;
  const isOnly = matches.visibleTotal === 1 && matches.visible[0]?.ref === element.ref;
  const locator = isOnly ? target.locator(single) : target.nth(Number(element.ref));
  return { locator, element, matches };
}

/** What an action gives when its input went astray, so that it has to start again. */
export class FalseStart {
  constructor(readonly finding: string) {}
}

/** Waits until an action on a target can be done, and does it once. */
export function act<Result>(
  context: StepContext,
  target: Locator,
  action: (found: Found) => Promise<Result | NotYet | FalseStart>,
  wanted?: Wanted,
): Promise<Result> {
  const { patience, settling, journal, record } = context;
  const goal = `to ${record.step.type} ${nameOf(target)}`;
  // A list may be about to be filtered.
  let mustSettle = String(target).includes('"nthUsable"');
  let falseStarts = 0;
  async function pageToBeReady({ role }: UiElement): Promise<boolean> {
    const mayCutWrite = role === 'link' && record.step.type !== 'hover' && journal.hasOpenWrite;
    if (mayCutWrite) await settling.finishOpenWrites(context);
    if (!mustSettle) return (await settling.finishScripts(context)) || mayCutWrite;
    mustSettle = false;
    await settling.settle(context);
    return true;
  }
  return patience.until(goal, async () => {
    let found = await findOne(target, wanted);
    if (!(found instanceof NotYet) && (await pageToBeReady(found.element)))
      found = await findOne(target, wanted);
    if (found instanceof NotYet) return found;
    await beforeInput(context, target.page());
    const result = await action(found);
    if (!(result instanceof FalseStart)) return result;
    if ((falseStarts += 1) === 3) throw failure(goal, new NotYet(result.finding));
    return new NotYet(result.finding);
  }) as Promise<Result>;
}

/** An element in the page. */
export interface Held {
  frame: Frame;
  /** Runs a function on it. `element` is missing once it has left the page. */
  evaluate: <Given, Result>(
    work: (held: { tools: Tools; element?: Element; ref: string }, given: Given) => Result,
    given?: Given,
  ) => Promise<Awaited<Result>>;
}

export function hold(locator: Locator, within?: Frame): Promise<Held | NotYet> {
  async function take(): Promise<Held> {
    const { frame, kept } = await keep(locator, within);
    // With a target, a ref notices that its row has been given to another item.
    const ref = await inFrame(
      frame,
      (tools, [one]) => one && tools.refOf(one, {}),
      undefined,
      kept,
    );
    if (!ref) throw new Error('The page keeps replacing it');
    const heldBy = (tools: Tools, own: string): object => ({
      tools,
      element: tools.elementOf(own),
      ref: own,
    });
    const held = `(${String(heldBy)})(tools, ${JSON.stringify(ref)})`;
    return {
      frame,
      evaluate: (work, given) =>
        inFrame(frame, `(tools, _, given) => (${String(work)})(${held}, given)`, given),
    };
  }
  return answerTo(take(), 10_000);
}

export const stateOf = (held: Held): Promise<UiElement | undefined> =>
  unlessGone(held.evaluate(({ tools, ref }) => tools.readBack(ref)));

/** A control as it is now, or the one drawn in its place. Nothing if the app has moved on from it. */
export async function controlNow(held: Held, target: Locator): Promise<UiElement | undefined> {
  const state =
    (await stateOf(held)) ?? (!target.page().isClosed() && oneIn(await surveyOf(target)));
  return !state || state instanceof NotYet ? undefined : state;
}

// Each has the name of one of Playwright's, where there is one, and replaces it.
import type { ExpectMatcherState, Locator, Page } from '@playwright/test';
import { type Check, judge } from '../../../replay/src/settling/judge.ts';
import { NotYet } from '../../../replay/src/step-deadline.ts';
import { assertionSteps, checkOf } from '../../../replay/src/steps/assertions.ts';
import type { StepContext } from '../../../replay/src/steps/context.ts';
import { locationIn } from '../driver.ts';
import { findingIn, isPage, nameOf, pageOf } from '../finding.ts';
import { run } from '../run.ts';
import type { Driver, Step } from '../stand-ins/replayer.ts';
import { handle, step, type Timed } from '../step.ts';
import { baseUrl } from './values.ts';

type Verdict = Promise<{ pass: boolean; message: () => string }>;
type Expected = string | RegExp;
type Assertion = Partial<Step> & Pick<Step, 'type'>;

/** `within` is the scope or frame of the target, whose loss must not look like the target's absence. */
type Scoped = Timed & { within?: Locator };

/** Whether an assertion held just before the latest action, if its subject was looked at then. */
async function heldBefore(
  context: StepContext,
  subject: Locator | Page,
  assertion: Assertion,
): Promise<boolean | undefined> {
  const found = run.before?.page === pageOf(subject) && run.before.surveys.get(nameOf(subject));
  // Any page has the address that it was opened at, until it sends the user elsewhere.
  const isGiven =
    assertion.type === 'assertURL' &&
    context.trafficLog.actions.latest?.record.step.type === 'goto';
  if (!found || isGiven) return undefined;
  const driver: Partial<Driver> = {
    find: async (_, options) => findingIn(found, subject as Locator, options),
    navigation: { location: async () => locationIn(found) },
  };
  const trial = { ...context, driver, overlays: [], isTrial: true };
  return !(await checkOf(assertion as never, trial as never)?.look());
}

/** Matinee has no step for `not` with a count or a list of texts. */
function oppositeOf(assertion: Assertion, context: StepContext): Check {
  const find: StepContext['driver']['find'] = async (target, options) => {
    const found = await context.driver.find(target, options);
    const isEarly = found.state === 'found' && found.loading;
    return isEarly ? { state: 'unavailable', reason: 'the page is still loading' } : found;
  };
  const check = checkOf(assertion as never, {
    ...context,
    driver: { ...context.driver, find },
  }) as Check;
  async function look(): Promise<NotYet | undefined> {
    const problem = (await check.look()) ?? new NotYet('that is so');
    // Only a comparison that was made has an actual value.
    return problem.difference.actual === undefined ? problem : undefined;
  }
  return { goal: `anything other than ${check.goal}`, look, isAbsence: true };
}

/** Runs Matinee's own assertion, which throws if it doesn't come to hold. */
async function verify(
  { isNot }: ExpectMatcherState,
  subject: Locator | Page,
  { timeout, within, ...others }: Scoped,
  fields: Assertion,
): Verdict {
  const [unknown] = Object.keys(others);
  if (unknown) throw new Error(`The matchers of this file have no option "${unknown}"`);
  const { type } = fields;
  const title = `Expect ${nameOf(subject)}`;
  const target = isPage(subject) ? undefined : { locator: subject, within };
  const assertion = { ...fields, not: isNot, target } as Assertion;
  await step(pageOf(subject), { type, title, timeout }, async (context) => {
    if (isNot && /Count|Texts/.test(type))
      return judge(context, (own) => oppositeOf(assertion, own));
    context.heldBefore = await heldBefore(context, subject, assertion);
    return handle(assertionSteps, context, assertion);
  });
  return { pass: !isNot, message: () => title };
}

function comparing(type: string, expected: Expected, exact = true): Assertion {
  if (typeof expected === 'string') return { type, exact, value: expected };
  if (expected.flags) throw new Error('The matchers of this file take no flags on a pattern');
  return { type, exact, matches: expected.source };
}

function stateMatcher<Options extends Scoped = Timed>(
  type: string,
  opposite: string,
): (this: ExpectMatcherState, target: Locator, options?: Options) => Verdict {
  return function (target, options) {
    return verify(this, target, options ?? {}, { type: this.isNot ? opposite : type });
  };
}

function textMatcher<Subject extends Locator | Page, Text extends Expected = Expected>(
  type: string,
  extent: 'whole' | 'part',
): (this: ExpectMatcherState, subject: Subject, expected: Text, options?: Timed) => Verdict {
  return function (subject, expected, options = {}) {
    return verify(this, subject, options, comparing(type, expected, extent === 'whole'));
  };
}

/** A person could see it, after scrolling if need be. */
export const toBeVisible = stateMatcher<Scoped>('assertVisible', 'assertHidden');
export const toBeHidden = stateMatcher<Scoped>('assertHidden', 'assertVisible');
/** A component whose own control is disabled is disabled. */
export const toBeEnabled = stateMatcher('assertEnabled', 'assertDisabled');
export const toBeDisabled = stateMatcher('assertDisabled', 'assertEnabled');
export const toBeChecked = stateMatcher('assertChecked', 'assertUnchecked');

/** Finds whole words and numbers in the text that a person sees. */
export const toContainText = textMatcher<Locator>('assertText', 'part');
export const toHaveValue = textMatcher<Locator>('assertValue', 'whole');
/** Finds whole path segments. A parameter's value counts only if the part names the parameter. */
export const toContainURL = textMatcher<Page, string>('assertURL', 'part');
export const toHaveTitle = textMatcher<Page>('assertTitle', 'whole');
/** Finds whole words and numbers. */
export const toContainTitle = textMatcher<Page, string>('assertTitle', 'part');

export function toHaveText(
  this: ExpectMatcherState,
  target: Locator,
  expected: Expected | string[],
  options: Scoped = {},
): Verdict {
  if (Array.isArray(expected))
    return verify(this, target, options, { type: 'assertTexts', values: expected });
  return verify(this, target, options, comparing('assertText', expected));
}

export function toHaveAttribute(
  this: ExpectMatcherState,
  target: Locator,
  name: string,
  expected: Expected,
  options: Timed = {},
): Verdict {
  const assertion = { ...comparing('assertAttribute', expected), attribute: name };
  return verify(this, target, options, assertion);
}

/** Counts hidden matches too, and warns of them. */
export function toHaveCount(
  this: ExpectMatcherState,
  target: Locator,
  count: number | { min?: number; max?: number },
  options: Scoped = {},
): Verdict {
  const range = typeof count === 'number' ? { count } : count;
  return verify(this, target, options, { ...range, type: 'assertCount' });
}

export function toHaveURL(
  this: ExpectMatcherState,
  page: Page,
  expected: Expected,
  options: Timed = {},
): Verdict {
  const isPath = typeof expected === 'string' && expected.startsWith('/');
  const address = isPath ? new URL(expected, baseUrl()).href : expected;
  return verify(this, page, options, comparing('assertURL', address));
}

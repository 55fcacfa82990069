// Each has the name of one of Playwright's, where there is one, and replaces it.
import type { ExpectMatcherState, Locator, Page } from '@playwright/test';
import { collapse } from '../../../basics/src/text.ts';
import type { UiElement } from '../../../replay/src/driver/element.ts';
import { NotYet } from '../../../replay/src/patience.ts';
import { judge } from '../../../replay/src/settling/judge.ts';
import { readable } from '../../../replay/src/steps/assertions.ts';
import { Expectation } from '../../../replay/src/steps/expectation.ts';
import { previews } from '../../../replay/src/steps/locate.ts';
import { checkedState } from '../../../replay/src/steps/pointer.ts';
import { isPage, isToggle, look, nameOf, oneIn, pageOf, type Wanted } from '../finding.ts';
import type { Survey } from '../page/survey.ts';
import { run } from '../run.ts';
import { step, type Timed } from '../step.ts';
import { baseUrl } from './values.ts';

type Verdict = Promise<{ pass: boolean; message: () => string }>;
type Expected = string | RegExp;

/** `within` is the scope or frame of the target, whose loss must not look like the target's absence. */
type Scoped = Timed & { within?: Locator };

interface Claim {
  /** Worded to follow the subject's name. */
  goal: string;
  problemIn: (found: Survey) => Promise<NotYet | undefined> | NotYet | undefined;
  isAbsence?: boolean;
  isAddress?: boolean;
  /** How many matches it has to see. */
  limit?: number;
}

/** Waits until a claim holds: on the settled page, unless the latest action is seen to have made it hold. */
async function verify(
  { isNot }: ExpectMatcherState,
  subject: Locator | Page,
  { timeout, within, ...others }: Scoped,
  claim: Claim,
): Verdict {
  const [unknown] = Object.keys(others);
  if (unknown) throw new Error(`The matchers of this file have no option "${unknown}"`);
  const page = pageOf(subject);
  const goal = `${nameOf(subject)} ${claim.goal}`;
  const problemIn = async (found: Survey | NotYet): Promise<NotYet | undefined> => {
    if (found instanceof NotYet) return found;
    if (found.noPage && (claim.isAbsence || !isPage(subject))) return new NotYet(found.noPage);
    const isEarly = claim.isAbsence && found.list.loading;
    return (
      (await claim.problemIn(found)) ??
      (isEarly ? new NotYet('the page is still loading') : undefined)
    );
  };
  async function lookOnce(): Promise<NotYet | undefined> {
    const found = await look(subject, claim.limit);
    return (await whyLost(within)) ?? problemIn(found);
  }
  await step(
    page,
    { type: 'assert', title: `Expect ${nameOf(subject)}`, timeout },
    async (context) => {
      const before =
        run.before?.page === page ? run.before.surveys.get(nameOf(subject)) : undefined;
      // Any page has the address that it was opened at, until it sends the user elsewhere.
      const isGiven =
        claim.isAddress && context.journal.actions.latest?.record.step.type === 'goto';
      const heldBefore = before && !isGiven ? (await problemIn(before)) === undefined : undefined;
      return judge({ ...context, heldBefore }, () => ({ ...claim, goal, look: lookOnce }));
    },
  );
  return { pass: !isNot, message: () => goal };
}

export async function whyLost(container: Locator | undefined): Promise<NotYet | undefined> {
  const found = container && (await look(container, 0));
  if (!found || found instanceof NotYet) return found;
  if (found.list.total === 1 && !found.noPage && !found.list.loading) return undefined;
  return new NotYet(found.noPage ?? `${nameOf(container)} doesn't show exactly once`);
}

function ofOne(
  wanted: Wanted,
  check: (element: UiElement, found: Survey) => ReturnType<Claim['problemIn']>,
): Claim['problemIn'] {
  return (found) => {
    const element = oneIn(found, wanted);
    return element instanceof NotYet ? element : check(element, found);
  };
}

function expectationOf(
  { isNot: not }: ExpectMatcherState,
  expected: Expected,
  relation: 'be' | 'words' | 'address',
  isProse = false,
): Expectation {
  if (typeof expected === 'string')
    return new Expectation({ value: expected, not }, relation, isProse);
  if (expected.flags) throw new Error('The matchers of this file take no flags on a pattern');
  return new Expectation({ matches: expected.source, not }, relation);
}

function visibility(
  state: ExpectMatcherState,
  target: Locator,
  options: Scoped,
  shows: boolean,
): Verdict {
  if (shows === state.isNot)
    return verify(state, target, options, {
      goal: 'to be hidden',
      isAbsence: true,
      problemIn: ({ list: { visible, visibleTotal } }) =>
        visibleTotal === 0 ? undefined : new NotYet(`it shows: ${previews(visible, visibleTotal)}`),
    });
  const problemIn = ofOne({ purpose: 'check' }, () => undefined);
  let hasScrolled = false;
  return verify(state, target, options, {
    goal: 'to be visible',
    problemIn(found) {
      // Some pages fade their parts in as they are scrolled to.
      const isNow = found !== run.before?.surveys.get(nameOf(target));
      if (
        isNow &&
        !hasScrolled &&
        found.check.total === 1 &&
        found.check.hidden[0]?.unseen === 'transparent'
      ) {
        hasScrolled = true;
        target.evaluateAll(([one]) => one?.scrollIntoView({ block: 'center' })).catch(() => {});
      }
      return problemIn(found);
    },
  });
}

/** A person could see it, after scrolling if need be. */
export function toBeVisible(
  this: ExpectMatcherState,
  target: Locator,
  options: Scoped = {},
): Verdict {
  return visibility(this, target, options, true);
}

export function toBeHidden(
  this: ExpectMatcherState,
  target: Locator,
  options: Scoped = {},
): Verdict {
  return visibility(this, target, options, false);
}

function ability(
  state: ExpectMatcherState,
  target: Locator,
  options: Timed,
  isEnabled: boolean,
): Verdict {
  const [wanted, other] =
    isEnabled === state.isNot ? ['disabled', 'enabled'] : ['enabled', 'disabled'];
  return verify(state, target, options, {
    goal: `to be ${wanted}`,
    problemIn: ofOne({ orUnseen: isToggle }, ({ enabled }) =>
      enabled === (wanted === 'enabled') ? undefined : new NotYet(`it is ${other}`),
    ),
  });
}

/** A component whose own control is disabled is disabled. */
export function toBeEnabled(
  this: ExpectMatcherState,
  target: Locator,
  options: Timed = {},
): Verdict {
  return ability(this, target, options, true);
}

export function toBeDisabled(
  this: ExpectMatcherState,
  target: Locator,
  options: Timed = {},
): Verdict {
  return ability(this, target, options, false);
}

export function toBeChecked(
  this: ExpectMatcherState,
  target: Locator,
  options: Timed = {},
): Verdict {
  return verify(this, target, options, {
    goal: `to be ${this.isNot ? 'unchecked' : 'checked'}`,
    problemIn: ofOne({ orUnseen: isToggle }, (element) =>
      element.checked === !this.isNot ? undefined : new NotYet(checkedState(element)),
    ),
  });
}

function textCheck(
  state: ExpectMatcherState,
  target: Locator,
  options: Timed,
  expectation: Expectation,
): Verdict {
  const wanted: Wanted = {
    purpose: 'check',
    orUnseen: ({ control, unseen }) => !control && !unseen,
  };
  return verify(state, target, options, {
    goal: expectation.toString(),
    isAbsence: state.isNot,
    problemIn: ofOne(wanted, ({ text, sourceText, edges, control, value = '' }) =>
      expectation.check(
        text === '' && control === 'text' ? collapse(value) : text,
        sourceText,
        edges,
      ),
    ),
  });
}

/** Finds whole words and numbers in the text that a person sees. */
export function toContainText(
  this: ExpectMatcherState,
  target: Locator,
  expected: Expected,
  options: Timed = {},
): Verdict {
  return textCheck(this, target, options, expectationOf(this, expected, 'words', true));
}

export function toHaveText(
  this: ExpectMatcherState,
  target: Locator,
  expected: Expected | string[],
  options: Scoped = {},
): Verdict {
  if (!Array.isArray(expected))
    return textCheck(this, target, options, expectationOf(this, expected, 'be', true));
  const wanted = expected.map(collapse);
  return verify(this, target, options, {
    goal: `${this.isNot ? 'not ' : ''}to have the texts ${JSON.stringify(wanted)}`,
    isAbsence: true,
    limit: wanted.length + 5,
    problemIn: ({ list: { visible } }) => {
      const isSame =
        visible.length === wanted.length &&
        visible.every(({ text, sourceText }, index) => [text, sourceText].includes(wanted[index]));
      const texts = JSON.stringify(visible.map(({ text }) => text));
      return isSame === this.isNot ? new NotYet(`they are ${texts}`) : undefined;
    },
  });
}

export function toHaveValue(
  this: ExpectMatcherState,
  target: Locator,
  expected: Expected,
  options: Timed = {},
): Verdict {
  const expectation = expectationOf(this, expected, 'be');
  return verify(this, target, options, {
    goal: `to have a value, and that ${expectation.toString()}`,
    isAbsence: this.isNot,
    problemIn: ofOne({ orUnseen: () => true }, ({ value, preview }) =>
      value === undefined ? new NotYet(`${preview} is not a field`) : expectation.check(value),
    ),
  });
}

export function toHaveAttribute(
  this: ExpectMatcherState,
  target: Locator,
  name: string,
  expected: Expected,
  options: Timed = {},
): Verdict {
  const expectation = expectationOf(this, expected, 'be');
  return verify(this, target, options, {
    goal: `to have its attribute ${name} ${expectation.toString()}`,
    isAbsence: this.isNot,
    problemIn: ofOne({ orUnseen: () => true }, ({ ref }, { attributes }) => {
      const value = attributes[ref]?.[name.toLowerCase()];
      if (typeof value === 'string') return expectation.check(value);
      return this.isNot ? undefined : new NotYet('it has no such attribute');
    }),
  });
}

/** Counts hidden matches too, and warns of them. */
export async function toHaveCount(
  this: ExpectMatcherState,
  target: Locator,
  count: number | { min?: number; max?: number },
  options: Scoped = {},
): Verdict {
  const { min = 0, max = Infinity } =
    typeof count === 'number' ? { min: count, max: count } : count;
  let hidden = 0;
  const verdict = await verify(this, target, options, {
    goal: `${this.isNot ? 'not ' : ''}to have the count ${JSON.stringify(count)}`,
    isAbsence: max < Infinity || this.isNot,
    limit: 0,
    problemIn: ({ list: { total, visibleTotal } }) => {
      hidden = total - visibleTotal;
      return (total >= min && total <= max) === this.isNot
        ? new NotYet(`it is ${total}`)
        : undefined;
    },
  });
  if (hidden > 0) run.warn(`The count of ${nameOf(target)} includes ${hidden} that are hidden`);
  return verdict;
}

function addressCheck(
  state: ExpectMatcherState,
  page: Page,
  options: Timed,
  expectation: Expectation,
): Verdict {
  return verify(state, page, options, {
    goal: `to have its address ${expectation.toString()}`,
    isAddress: true,
    isAbsence: state.isNot,
    problemIn: ({ url }) =>
      url.startsWith('chrome-error:')
        ? new NotYet('the browser shows its error page')
        : expectation.check(url, readable(url)),
  });
}

export function toHaveURL(
  this: ExpectMatcherState,
  page: Page,
  expected: Expected,
  options: Timed = {},
): Verdict {
  const isPath = typeof expected === 'string' && expected.startsWith('/');
  const address = isPath ? new URL(expected, baseUrl()).href : expected;
  return addressCheck(this, page, options, expectationOf(this, address, 'be'));
}

/** Finds whole path segments. A parameter's value counts only if the part names the parameter. */
export function toContainURL(
  this: ExpectMatcherState,
  page: Page,
  part: string,
  options: Timed = {},
): Verdict {
  return addressCheck(this, page, options, expectationOf(this, part, 'address'));
}

function titleCheck(
  state: ExpectMatcherState,
  page: Page,
  options: Timed,
  expectation: Expectation,
): Verdict {
  return verify(state, page, options, {
    goal: `to have its title ${expectation.toString()}`,
    isAbsence: state.isNot,
    problemIn: ({ url, title }) =>
      url.startsWith('chrome-error:')
        ? new NotYet('the browser shows its error page')
        : expectation.check(collapse(title)),
  });
}

export function toHaveTitle(
  this: ExpectMatcherState,
  page: Page,
  expected: Expected,
  options: Timed = {},
): Verdict {
  return titleCheck(this, page, options, expectationOf(this, expected, 'be', true));
}

/** Finds whole words and numbers. */
export function toContainTitle(
  this: ExpectMatcherState,
  page: Page,
  part: string,
  options: Timed = {},
): Verdict {
  return titleCheck(this, page, options, expectationOf(this, part, 'words', true));
}

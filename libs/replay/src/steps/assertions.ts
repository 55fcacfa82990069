import { collapse, counted } from '@matinee/basics';
import { describeTarget, type Step, type StepOf, type Target } from '@matinee/steps';
import type { Matches, UiElement } from '../driver/element.ts';
import { type Check, judge } from '../settling/judge.ts';
import { NotYet } from '../step-deadline.ts';
import { listed, previews, quote } from '../wording.ts';
import { facet, type Handler, type Handlers, type StepContext } from './context.ts';
import { Expectation } from './expectation.ts';
import { whatItHolds } from './field-text.ts';
import { look, lookForOne } from './locate.ts';
import { checkedState, isToggle } from './pointer.ts';

type Look = Check['look'];
type Make<Given> = (step: Given, context: StepContext) => Check;
type CheckMaker<Type extends UiAssertion> = Make<StepOf<Type>>;

const stillLoading = new NotYet('the page is still loading');
/** Why there may be more matches than these. */
const doubtOf = ({ loading, unseen }: Matches): NotYet | undefined =>
  loading ? stillLoading : unseen === undefined ? undefined : new NotYet(unseen);
const anyUnseen = (): boolean => true;

function expectOfOne(
  context: StepContext,
  target: Target,
  goal: string,
  check: (element: UiElement) => ReturnType<Look> | NotYet | undefined,
  options: Parameters<typeof lookForOne>[2] & { isNegated?: boolean } = {},
): Check {
  const lookOnce: Look = async () => {
    const found = await lookForOne(context, target, options);
    if (found instanceof NotYet) return found;
    return (
      (await check(found.element)) ??
      (options.isNegated && found.matches.loading ? stillLoading : undefined)
    );
  };
  return { goal, look: lookOnce, isAbsence: options.isNegated };
}

const enabled: CheckMaker<'assertEnabled' | 'assertDisabled'> = ({ type, target }, context) => {
  const [wanted, other] =
    type === 'assertEnabled' ? ['enabled', 'disabled'] : ['disabled', 'enabled'];
  const check = (element: UiElement): NotYet | undefined =>
    element.enabled === (wanted === 'enabled')
      ? undefined
      : new NotYet(`it is ${other}`, { expected: wanted, actual: other });
  return expectOfOne(context, target, `${describeTarget(target)} to be ${wanted}`, check, {
    orUnseen: isToggle,
  });
};

const checked: CheckMaker<'assertChecked' | 'assertUnchecked'> = ({ type, target }, context) => {
  const wanted = type === 'assertChecked';
  const goal = `${describeTarget(target)} to be ${wanted ? 'checked' : 'unchecked'}`;
  const check = (element: UiElement): NotYet | undefined =>
    element.checked === wanted ? undefined : new NotYet(checkedState(element));
  return expectOfOne(context, target, goal, check, { orUnseen: isToggle });
};

/** A message hides values that may be credentials, so two addresses can look alike in it. */
function otherParameters(expected: string, actual: string): string {
  const parametersOf = (url: string): URLSearchParams =>
    new URLSearchParams(url.slice(url.indexOf('?') + 1).split('#', 1)[0]);
  const found = parametersOf(actual);
  const names = [...parametersOf(expected)]
    .filter(([name, value]) => found.has(name) && !found.has(name, value))
    .map(([name]) => name);
  return names.length > 0 ? `, with another value for ${names.join(' and ')}` : '';
}

const addressOrTitle: CheckMaker<'assertURL' | 'assertTitle'> = (step, context) => {
  const isTitle = step.type === 'assertTitle';
  const { baseUrl } = context.variables;
  const isPath = !isTitle && step.exact && step.value?.startsWith('/');
  const value = isPath ? (URL.parse(step.value ?? '', baseUrl)?.href ?? step.value) : step.value;
  const expectation = new Expectation(
    { ...step, value },
    step.exact ? 'be' : isTitle ? 'words' : 'address',
    isTitle,
  );
  const goal = `the page's ${isTitle ? 'title' : 'address'} ${expectation.toString()}`;
  const check: Look = async () => {
    const page = await facet(context.driver, 'navigation').location();
    if (!page) return stillLoading;
    if (page.url.startsWith('chrome-error:')) return new NotYet('the browser shows its error page');
    if (expectation.isNegated && page.url === 'about:blank')
      return new NotYet('no page is open in this tab');
    if (!isTitle && (step.not || step.matches !== undefined))
      context.bound?.beforeAddressRead(page.url);
    const problem = isTitle
      ? await expectation.check(collapse(page.title))
      : await expectation.check(page.url, readable(page.url));
    if (problem && !isTitle && !step.not && value)
      return new NotYet(problem.finding + otherParameters(value, page.url), problem.difference);
    return problem ?? (expectation.isNegated && page.loading ? stillLoading : undefined);
  };
  return { goal, look: check, isAbsence: expectation.isNegated };
};

/** An address as the address bar shows it. */
function readable(url: string): string {
  try {
    return decodeURI(url);
  } catch {
    return url;
  }
}

function rangeOf({ count, min, max }: StepOf<'assertCount'>): string {
  if (count !== undefined) return String(count);
  if (min === undefined) return `at most ${max}`;
  return max === undefined ? `at least ${min}` : `${min} to ${max}`;
}

type UiAssertion =
  | `assert${'Visible' | 'Hidden' | 'Enabled' | 'Disabled' | 'Checked' | 'Unchecked'}`
  | `assert${'Text' | 'Value' | 'Attribute' | 'Count' | 'Texts' | 'URL' | 'Title'}`;

const checks: { [Type in UiAssertion]: Make<StepOf<Type>> } = {
  assertVisible: ({ target }, context) =>
    expectOfOne(context, target, `${describeTarget(target)} to be visible`, () => undefined, {
      purpose: 'check',
    }),

  assertHidden: ({ target }, context) => ({
    goal: `${describeTarget(target)} to be hidden`,
    isAbsence: true,
    async look() {
      const matches = await look(context, target, { purpose: 'list', inPart: true });
      if (matches instanceof NotYet) return matches;
      const { visible, visibleTotal } = matches;
      if (visible.length === 0) return doubtOf(matches);
      context.element = visible[0];
      const subject = visible.length === 1 ? 'it is' : `${visibleTotal} matches are`;
      return new NotYet(
        `${subject} visible: ${previews(visible, visible.length === 1 ? 1 : visibleTotal)}`,
      );
    },
  }),

  assertEnabled: enabled,
  assertDisabled: enabled,
  assertChecked: checked,
  assertUnchecked: checked,

  assertText(step, context) {
    const expectation = new Expectation(step, step.exact ? 'be' : 'words', true);
    const goal = `the text of ${describeTarget(step.target)} ${expectation.toString()}`;
    const check = async (element: UiElement): ReturnType<Look> => {
      const { text, sourceText, edges, control, value } = element;
      const isWhole = step.matches === undefined && (step.exact ?? step.value === value);
      if (!isWhole) context.bound?.beforePartialRead(element);
      return (
        context.bound?.ifOverwritten(element) ??
        expectation.check(
          text === '' && control === 'text' ? collapse(value ?? '') : text,
          sourceText,
          edges,
        )
      );
    };
    return expectOfOne(context, step.target, goal, check, {
      orUnseen: ({ control, unseen }) => !control && !unseen,
      purpose: 'check',
      isNegated: step.not,
    });
  },

  assertValue(step, context) {
    const expectation = new Expectation(step, 'be');
    const goal = `the value of ${describeTarget(step.target)} ${expectation.toString()}`;
    const check = async (element: UiElement): ReturnType<Look> => {
      const { value, preview, isPassword } = element;
      if (value === undefined) return new NotYet(`${preview} is not a field`);
      if (step.matches !== undefined) context.bound?.beforePartialRead(element);
      const overwritten = context.bound?.ifOverwritten(element);
      if (overwritten) return overwritten;
      if (isPassword) context.passwords.hide(step.value ?? '');
      const problem = await expectation.check(value);
      return problem && isPassword && value !== '' && !step.not
        ? whatItHolds(value, '', true)
        : problem;
    };
    return expectOfOne(context, step.target, goal, check, {
      orUnseen: anyUnseen,
      isNegated: step.not,
    });
  },

  assertAttribute(step, context) {
    const { target, attribute, not: isNegated } = step;
    const expectation = new Expectation(step, 'be');
    const goal = `the attribute ${attribute} of ${describeTarget(target)} ${expectation.toString()}`;
    const check = async (element: UiElement): ReturnType<Look> => {
      const isValue = attribute.toLowerCase() === 'value';
      if (isValue && step.matches !== undefined) context.bound?.beforePartialRead(element);
      const overwritten = isValue ? context.bound?.ifOverwritten(element) : undefined;
      if (overwritten) return overwritten;
      if (element.attribute !== undefined) return expectation.check(element.attribute);
      return isNegated ? undefined : new NotYet('it has no such attribute');
    };
    return expectOfOne(context, target, goal, check, { orUnseen: anyUnseen, attribute, isNegated });
  },

  assertCount(step, context) {
    const { target, count, min = count ?? 0, max = count ?? Infinity } = step;
    const expected = rangeOf(step);
    const goal = `the count of ${describeTarget(target)} to be ${expected}`;
    const check: Look = async () => {
      const matches = await look(context, target, { limit: 1, purpose: 'list', inPart: min === 0 });
      if (matches instanceof NotYet) return matches;
      const isPicked = typeof target !== 'string' && target.nth !== undefined;
      const total = isPicked ? matches.visible.length : matches.total;
      const hidden = isPicked ? 0 : total - matches.visibleTotal;
      context.hiddenMatches = hidden;
      if (total >= min && total <= max) return max < Infinity ? doubtOf(matches) : undefined;
      return new NotYet(`it is ${total}${hidden > 0 ? `, of which ${hidden} hidden` : ''}`, {
        expected,
        actual: String(total),
      });
    };
    return { goal, look: check, isAbsence: max < Infinity };
  },

  assertTexts({ target, values }, context) {
    const wanted = values.map(collapse);
    const shown = (texts: string[], total = texts.length): string =>
      `[${listed(texts.map(quote), total)}]`;
    const goal = `the texts of ${describeTarget(target)} to be ${shown(wanted)}`;
    const check: Look = async () => {
      const matches = await look(context, target, {
        limit: wanted.length + 5,
        purpose: 'list',
        inPart: wanted.length === 0,
      });
      if (matches instanceof NotYet) return matches;
      const { visible, visibleTotal } = matches;
      const wrong = wanted.findIndex(
        (text, index) => text !== visible[index]?.text && text !== visible[index]?.sourceText,
      );
      if (wrong < 0 && visible.length === wanted.length) return doubtOf(matches);
      const texts = visible.map(({ text }) => text);
      const detail =
        visible.length === wanted.length
          ? `number ${wrong + 1} is ${quote(texts[wrong] ?? '')}`
          : `it matches ${counted(visibleTotal, 'element')}`;
      return new NotYet(`${detail}: ${shown(texts, visibleTotal)}`, {
        expected: JSON.stringify(wanted),
        actual: JSON.stringify(texts),
      });
    };
    return { goal, look: check, isAbsence: true };
  },

  assertURL: addressOrTitle,
  assertTitle: addressOrTitle,
};

/** Gives nothing for a step that isn't an assertion about what the page shows. */
export function checkOf(step: Step, context: StepContext): Check | undefined {
  if (!Object.hasOwn(checks, step.type)) return undefined;
  return (checks[step.type as UiAssertion] as Make<Step>)(step, context);
}

const assert: Handler<UiAssertion> = async (step, context) => {
  await judge(context, (own) => checkOf(step, own) as Check);
  if (step.type !== 'assertCount' || !context.hiddenMatches) return;
  const hidden = counted(context.hiddenMatches, 'hidden match', 'hidden matches');
  const message = `The count of ${describeTarget(step.target)} includes ${hidden}`;
  context.warn({ kind: 'hiddenMatches', message });
};

export const assertionSteps = Object.fromEntries(
  Object.keys(checks).map((type) => [type, assert]),
) as unknown as Handlers<UiAssertion>;

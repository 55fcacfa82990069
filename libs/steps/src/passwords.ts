import { allSteps, type Step } from './catalogue.ts';
import { stepsOf, type Test } from './document.ts';
import { stepKeys } from './keys.ts';
import { plainClone } from './plain-clone.ts';
import type { Target } from './target.ts';
import { expand } from './template.ts';

const passwordField = /pass(word|wd|phrase|code)|(?<![a-z])(pwd|pass|pw)(?![a-z])/i;
const otherField = /pass[a-z]*[-_ ]?(hint|reset|question|policy|length)|(forgot|reset)[-_ ]?pass/i;
const maxClue = 300;

/** Whether one of these selectors or labels, one a line, is that of a field for a password. */
export function namesPasswordField(clues: string): boolean {
  // Only the last part of a selector is the field: `#password-form input[name=email]` is not one.
  return clues.split('\n').some((selector) => {
    const clue = selector.replace(/ >> (nth=-?\d+$|:scope:).*/, '');
    const own = /[#.[>/]/.test(clue)
      ? clue.replace(/^.*[\w\])](?: ?> ?| (?=[#.[]|input)|\/+(?=input))/, '')
      : clue;
    return passwordField.test(own) && (/type=["']?password/.test(own) || !otherField.test(own));
  });
}

function looksLikePasswordField(target: Target | undefined): boolean {
  if (target === undefined) return false;
  if (typeof target === 'string') return namesPasswordField(target.slice(-maxClue));
  // A step that is being written may have no strategy yet.
  const { scope: _scope, frame: _frame, hasText: _hasText, ...own } = target;
  const clues = Object.values(own).filter((clue) => typeof clue === 'string');
  return clues.some((clue) => namesPasswordField(clue.slice(-maxClue)));
}

/** A step whose `value` is the content of a field. */
export type FieldStep = Extract<Step, { type: 'fill' | 'type' | 'assertValue' }>;

export const isFieldStep = (step: Step): step is FieldStep =>
  step.type === 'fill' || step.type === 'type' || step.type === 'assertValue';

export const pressesCharacter = (step: Step): boolean =>
  step.type === 'press' && /^(Shift\+)?(.|Key[A-Z]|Digit\d)$/u.test(step.key);

/** Whether a step spells out, and doesn't only name, text that could be a password. */
export function spellsOutText(step: Step): boolean {
  return pressesCharacter(step) || (isFieldStep(step) && expand(step.value ?? '', () => '') !== '');
}

/** The part of a fingerprint that says what kind of field a step found. */
export interface SeenField {
  step: string;
  element: { inputType?: string };
}

/** The steps that their targets, their fingerprints or the click before them show to be about a password. */
export function passwordSteps(test: Test, fingerprints: SeenField[] = []): FieldStep[] {
  const seen = fingerprints.filter(({ element }) => element.inputType === 'password');
  const seenKeys = new Set(seen.map(({ step }) => step));
  const keys = seenKeys.size > 0 ? stepKeys(test) : undefined;
  let isInField = false;
  return [...allSteps(stepsOf(test))].filter((step): step is FieldStep => {
    const target = 'target' in step ? step.target : undefined;
    if (target !== undefined || step.type !== 'type')
      isInField =
        (step.type === 'click' || isFieldStep(step)) &&
        (looksLikePasswordField(target) || seenKeys.has(keys?.get(step) ?? ''));
    return isInField && isFieldStep(step) && Boolean(step.value);
  });
}

/** The text of a template that has no variables. */
function literalOf(template: string): string | undefined {
  let hasVariables = false;
  const text = expand(template, () => String((hasVariables = true)));
  return hasVariables || text === '' ? undefined : text;
}

/**
 * Copies of tests that call each other, in which each password that is written out has been through
 * `replace`: in a step, or in the `vars` or the `with` that the step reads it from.
 */
export function withPasswords(
  originals: { test: Test; fingerprints?: SeenField[] }[],
  replace: (password: string) => string,
): Test[] {
  const tests = originals.map(({ test }) => plainClone(test));
  const swap = (template: string): string => {
    const password = literalOf(template);
    return password === undefined ? template : replace(password);
  };
  const names = new Set<string>();
  const noteName = (template: string): unknown =>
    /^\{\{[^{}]*\}\}$/.test(template) && names.add(template.slice(2, -2).trim());
  for (const [index, test] of tests.entries())
    for (const step of passwordSteps(test, originals[index]?.fingerprints)) {
      noteName(step.value ?? '');
      step.value = swap(step.value ?? '');
    }
  const holders = new Map<string, Record<string, string>[]>();
  for (const test of tests) {
    const given = [...allSteps(stepsOf(test))].map((step) => step.type === 'use' && step.with);
    for (const values of [test.vars, ...given].filter((each) => typeof each === 'object'))
      for (const name of Object.keys(values)) {
        if (!holders.has(name)) holders.set(name, []);
        holders.get(name)?.push(values);
      }
  }
  // The set grows as one variable turns out to name another.
  for (const name of names)
    for (const values of holders.get(name) ?? []) {
      noteName(values[name] ?? '');
      values[name] = swap(values[name] ?? '');
    }
  return tests;
}

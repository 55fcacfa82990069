// Screens are tested in a browser, in e2e/studio.
import type { Test } from '@matinee/steps';
import { expect, test } from 'vitest';
import { mergeEdits } from './merge-edits.ts';

const clicking = (...targets: string[]): Test => ({
  name: 'Shop',
  steps: targets.map((target) => ({ type: 'click', target })),
});
const base = clicking('Open', 'Add', 'Pay', 'Close');

test("two people's changes to different steps are both kept", () => {
  const mine = clicking('Sign in', 'Open', 'Add', 'Pay', 'Close');
  expect(mergeEdits(base, mine, clicking('Open', 'Add', 'Close'))).toEqual(
    clicking('Sign in', 'Open', 'Add', 'Close'),
  );
});

test('changes to the same step are not combined', () => {
  expect(
    mergeEdits(
      base,
      clicking('Open', 'Add', 'Buy', 'Close'),
      clicking('Open', 'Add', 'Order', 'Close'),
    ),
  ).toBeUndefined();
});

test('changes that make an invalid test together are not combined', () => {
  const [first, ...rest] = base.steps;
  const named = { ...base, steps: [{ ...first, name: 'opened' }, ...rest] };
  const dependent = { ...named, steps: [...named.steps, { type: 'reload', onlyIf: 'opened' }] };
  expect(mergeEdits(named, dependent, base)).toBeUndefined();
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyOverrides, checkVariables, rowChecker, type Script, secretsUsedBy } from './index.ts';

const name = fc.constantFrom('a', 'b', 'c');
const text = fc.constantFrom(
  'plain',
  'plain',
  '{{a}}',
  '{{b}} {{c}}',
  '{{secret.X}}',
  '{{totp.Y}}',
);
const vars = fc.dictionary(name, text);
const step = fc.oneof(
  text.map((url) => ({ type: 'goto', url })),
  name.map((as) => ({ type: 'evaluate', script: '1', as })),
);
const use = vars.map((given) => ({ type: 'use', test: 'flow', with: given }));
const script = fc.record({
  test: fc.record({
    name: fc.constant('A'),
    vars,
    steps: fc.array(fc.oneof(step, use), { maxLength: 4 }),
  }),
  subflows: fc.record({
    flow: fc.record({ name: fc.constant('B'), vars, steps: fc.array(step, { maxLength: 3 }) }),
  }),
}) as fc.Arbitrary<Script>;

function outcomeOf(check: () => string[]) {
  try {
    return check().toSorted();
  } catch (error) {
    return String(error);
  }
}

test('checking a row says what checking its whole script says', () => {
  fc.assert(
    fc.property(script, vars, vars, (given, row, fixed) => {
      const whole = applyOverrides(given, { vars: row }, { vars: fixed });
      const expected = outcomeOf(() => (checkVariables(whole), secretsUsedBy(whole)));
      expect(outcomeOf(() => rowChecker(given, fixed)(row))).toEqual(expected);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

import { expect, test } from 'vitest';
import { testSchema } from './document.ts';
import { validate } from './validation.ts';

const check =
  (...steps: unknown[]) =>
  () =>
    validate(testSchema, { name: 'A test', steps });

test.each([
  [{ type: 'clik', target: 'Save' }, 'steps[0].type: unknown type "clik". Did you mean "click"?'],
  [
    { type: 'click', taget: 'Save' },
    'steps[0].taget: unknown field "taget". Did you mean "target"?',
  ],
  [
    { type: 'click', target: { lable: 'Save' } },
    'steps[0].target.lable: unknown field "lable". Did you mean "label"?',
  ],
  [{ type: 'click', target: { label: 'a', css: 'b' } }, 'this has label and css'],
  [
    { type: 'click', target: { text: 'a', scope: { name: 'b' } } },
    'steps[0].target.scope: a target takes exactly one of',
  ],
  [{ type: 'click' }, 'steps[0].target: is required'],
  [
    { type: 'click', target: 'a', button: 'rite' },
    'must be one of left, right, middle, not "rite"',
  ],
  [{ type: 'assertText', target: 'a' }, 'steps[0]: assertText needs "value" or "matches"'],
  [{ type: 'assertURL', matches: '(' }, 'steps[0].matches: Invalid regular expression'],
  [{ type: 'assertResponse', url: '/a', value: '1' }, 'needs "jsonPath" to go with "value"'],
  [
    { type: 'repeat', times: 2, steps: [{ type: 'wait', ms: 'soon' }] },
    'steps[0].steps[0].ms: must be a number, not "soon"',
  ],
])('refuses %j', (step, message) => {
  expect(check(step)).toThrow(message);
});

test('names the step that onlyIf probably meant', () => {
  const steps = [
    { type: 'reload', name: 'submit' },
    { type: 'back', onlyIf: 'sumbit' },
  ];
  expect(check(...steps)).toThrow(
    'steps[1].onlyIf: no earlier step is named "sumbit". Did you mean "submit"?',
  );
});

test('refuses input that is nested without end', () => {
  let target: unknown = 'Save';
  for (let level = 0; level < 10_000; level++) target = { css: 'p', scope: target };
  expect(check({ type: 'click', target })).toThrow('nested more than 64 levels');
});

import { Variables } from '@matinee/replay';
import type { Step } from '@matinee/steps';
import { expect, test, vi } from 'vitest';
import { RunValues } from './run-values.ts';
import { stillSpelledIn } from './templates.ts';

/** A session whose steps have read these generated values, and set these variables. */
function sessionWith(read: string[], set: Record<string, string> = {}, areRecorded = true) {
  const variables = new Variables({ seed: 'seed', secrets: { KEY: { value: 'hunter-2024' } } });
  const texts = read.map(variables.lookup);
  for (const [name, text] of Object.entries(set)) variables.set(name, text);
  const onChange = vi.fn();
  const values = new RunValues(onChange);
  values.learn(variables, areRecorded);
  return { values, texts, onChange };
}

const click = (target: unknown) => ({ type: 'click', target }) as Step;
const expectText = (css: string, value: string): Step => ({
  type: 'assertText',
  target: { css },
  value,
});

test('a generated value is named in each part of a step that can hold a variable', () => {
  const { values, texts } = sessionWith(['random.word']);
  const stepsWith = (word = ''): Step[] => [
    click({ css: `#story-${word}`, scope: { role: 'row', hasText: word }, frame: { title: word } }),
    { type: 'drag', target: word, to: { text: `Copy of ${word}` } },
    { type: 'goto', url: `/story-${word}/` },
    { type: 'assertTexts', target: { css: 'li' }, values: [word, 'Other'] } as Step,
    { type: 'repeat', times: 2, steps: [click({ testId: `row${word}` })] } as Step,
  ];
  expect(stepsWith(texts[0]).map((step) => values.nameIn(step))).toEqual(
    stepsWith('{{random.word}}'),
  );

  const script: Step = { type: 'assertScript', script: `title === '${texts[0]}'` };
  expect(values.nameIn(script)).toEqual(script);
});

test('a part of a longer number or of a longer name is a coincidence', () => {
  const { values, texts } = sessionWith(['random.number', 'random.firstName']);
  const [number, name] = texts;
  expect(values.nameIn(click(`9${number} ${name}x #${number} ${name}!`))).toEqual(
    click(`9${number} ${name}x #{{random.number}} {{random.firstName}}!`),
  );
});

test('an address holds a value in its encoded form', () => {
  const { values, texts } = sessionWith(['random.email']);
  const url = `/users?mail=${encodeURIComponent(texts[0]!)}`;
  expect(values.nameIn({ type: 'goto', url })).toMatchObject({
    url: '/users?mail={{random.email}}',
  });
});

test('a value in another case is matched in any case, or else is reported', () => {
  const { values, texts } = sessionWith(['random.word']);
  const shouted = texts[0]!.toUpperCase();
  expect(values.nameIn(click({ text: shouted }))).toEqual(
    click({ text: '{{random.word}}', exact: false }),
  );
  const check = values.nameIn(expectText('h1', shouted));
  expect(stillSpelledIn(check, values.all)).toEqual(['random.word']);
});

test.for(['48213', 'ORD-2291', 'a1b2c3', 'ada@example.com'])('the extracted %s is named', (id) => {
  const { values } = sessionWith([], { id });
  expect(values.nameIn(click(`Order ${id}`))).toEqual(click('Order {{id}}'));
});

test.for(['3', '2027', 'Paid', 'In progress', '$1,250.00', '1250.00', '120 items', 'hunter-2024'])(
  'the extracted %s is not',
  (text) => {
    const { values } = sessionWith([], { text });
    expect(values.nameIn(click(text))).toEqual(click(text));
  },
);

test("what an unrecorded step extracted isn't named, as a replay wouldn't set it", () => {
  const { values } = sessionWith([], { id: '48213' }, false);
  expect(values.nameIn(click('48213'))).toEqual(click('48213'));
});

test('an element is not checked against what was just read from it', () => {
  const { values } = sessionWith([], { id: '48213' });
  values.follow({ type: 'extract', target: { css: '#id' }, as: 'id' });
  expect(values.nameIn(expectText('#id', '48213'))).toEqual(expectText('#id', '48213'));
  expect(values.nameIn(expectText('h1', '48213'))).toEqual(expectText('h1', '{{id}}'));
  values.follow({ type: 'reload' });
  expect(values.nameIn(expectText('#id', '48213'))).toEqual(expectText('#id', '{{id}}'));
});

test("today's date doesn't set the session's row apart", () => {
  const { texts, onChange } = sessionWith(['random.word', 'date.today']);
  expect(onChange).toHaveBeenLastCalledWith({ values: [texts[0]], typed: [] });
});

import { describe, expect, test } from 'vitest';
import { checkVariables } from '../variables.ts';
import { decodeText, formatTest, parseRows, parseTestsText, parseTestText } from './index.ts';

const withStep = (step: string) => `name: A test\nsteps:\n  - { type: reload }\n  - ${step}\n`;

const signIn = `name: Sign in
baseUrl: http://localhost:3000
vars: { user: Alice }
steps:
  - { type: goto, url: /login }
  - { type: fill, target: { label: Username }, value: "{{user}}" }
  - type: repeat
    steps:
      - { type: click, target: { css: "#more" }, allowFail: true }
    times: 2
  - type: evaluate
    script: |-
      first() &&
        second()
`;

describe('reading a test', () => {
  test.each([
    [
      '{ type: clik, target: a }',
      'line 4, column 7: steps[1].type: unknown type "clik". Did you mean "click"?',
    ],
    ['type: click\n    target: { lable: a }', 'line 5, column 15: steps[1].target.lable: unknown'],
    ['{ type: click }', 'line 4, column 5: steps[1].target: is required'],
    ['{ type: type, value: a, value: b }', 'line 4, column 29: "value" is given twice'],
    ['{ type: type, value: {{user}} }', 'in quotes'],
    ['{ type: type, value: Hello {{user}} }', 'in quotes'],
    ['type: type\n    value: {{user}} and more', 'in quotes'],
    ['{ type: request, url: /a, json: { id: {{id}} } }', 'in quotes'],
    ['type: assertTitle\n    value: #1 seller', 'line 5, column 5: steps[1].value: must be text'],
    ['type: assertTitle\n    value: !important', 'line 5, column 12: Unresolved tag'],
    ['{ type: wait, ms: "5" }', 'must be a number'],
    ['*nothing', 'nothing'],
  ])('refuses %j', (step, message) => {
    expect(() => parseTestText(withStep(step))).toThrow(message);
  });

  test.each(['1.50', '007', 'true', '0x1F', '1e3', '+49301234', '12345678901234567890', 'null'])(
    'keeps %s as it is written where text is wanted',
    (word) => {
      const text = `name: ${word}\nvars: { 007: &word ${word} }\nrows: [{ a: *word }]\nsteps:
        - { type: select, target: { text: ${word}, scope: ${word}, nth: 1 }, value: [${word}] }`;
      expect(parseTestText(text)).toEqual({
        name: word,
        vars: { '007': word },
        rows: [{ a: word }],
        steps: [{ type: 'select', target: { text: word, scope: word, nth: 1 }, value: [word] }],
      });
    },
  );

  test('leaves the numbers of a JSON body alone, and merges anchors', () => {
    const { steps } = parseTestText(`name: 1\nsteps:
      - &first { type: request, url: 2, json: { price: 1.50 } }
      - { <<: *first, url: /b }`);
    expect(steps).toEqual([
      { type: 'request', url: '2', json: { price: 1.5 } },
      { type: 'request', url: '/b', json: { price: 1.5 } },
    ]);
  });

  test('reads JSON, with its $schema, and gives lines there too', () => {
    const json = (steps) => JSON.stringify({ $schema: 'x', name: 'A', steps }, null, '\t');
    expect(parseTestText(json([{ type: 'back' }]))).toEqual({
      name: 'A',
      steps: [{ type: 'back' }],
    });
    expect(() => parseTestText(json([{ type: 'back', name: null }]))).toThrow('line 7, column 4');
  });

  test('refuses aliases that multiply or contain themselves, and endless nesting', () => {
    const levels = Array.from(
      { length: 12 },
      (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`,
    );
    expect(() => parseTestText(['a0: &a0 x', ...levels].join('\n'))).toThrow(/alias/);
    expect(() => parseTestText('name: A\nsteps: &s [{ type: repeat, steps: *s }]')).toThrow(
      /nested|alias/,
    );
    expect(() => parseTestText('['.repeat(50_000))).toThrow(/^line 1/);
  });

  test('reads a file as Windows saves it', () => {
    const saved = Buffer.from(`\uFEFF${signIn.replaceAll('\n', '\r\n')}`, 'utf16le');
    expect(parseTestText(decodeText(saved))).toEqual(parseTestText(signIn));
    expect(() => decodeText(Buffer.from('name: Zoë', 'latin1'))).toThrow('Save it as UTF-8');
  });

  test('reads several tests, and places an unknown variable', () => {
    const text = `${signIn}---\n${withStep('{ type: type, value: "{{usr}}" }')}---\n`;
    const [, second] = parseTestsText(text);
    const check = () => {
      try {
        checkVariables({ test: second.test, subflows: {} });
      } catch (error) {
        throw second.locate(error.problems);
      }
    };
    expect(check).toThrow('line 19, column 5: steps[1]: unknown variable {{usr}}');
    expect(() => parseTestText(text)).toThrow('only one test');
    expect(() => parseTestText('# nothing\n')).toThrow('there is no test here');
  });
});

describe('writing a test', () => {
  test('gives the same text back, whatever the order of the fields', () => {
    const reversed = JSON.parse(JSON.stringify(parseTestText(signIn)), (_name, value) =>
      value?.constructor === Object ? Object.fromEntries(Object.entries(value).reverse()) : value,
    );
    expect(formatTest(reversed)).toBe(signIn);
  });

  test('keeps any text exactly', () => {
    const pieces = [
      '',
      ' ',
      '\n',
      '\r',
      '\t',
      '"',
      "'",
      '#',
      ': ',
      '{{',
      '007',
      '---',
      '\u2028',
      'é',
      '\\',
      ',',
      '\0',
    ];
    for (const value of pieces.flatMap((a) =>
      pieces.flatMap((b) => [a + b, `x${a}${b}`, `${a}x\n${b}`]),
    )) {
      const given = {
        name: 'A',
        description: value,
        vars: { a: value },
        steps: [{ type: 'type', value }],
      };
      expect(parseTestText(formatTest(given))).toEqual(given);
    }
  });
});

describe('rows', () => {
  test.each([
    'user,zip code\nZoë,007\n"Ben, Jr",\n',
    '\uFEFFuser;zip code\r\nZoë;007\r\nBen, Jr;\r\n;\r\n',
    'sep=;\nuser;zip code;;\nZoë;007;;\n\nBen, Jr;;;',
    'user\tzip code\rZoë\t007\rBen, Jr\t\r',
    '\n"user", "zip code"\nZoë, 007\n"Ben, Jr", ""\n',
  ])('reads %j', (text) => {
    expect(parseRows(text)).toEqual([
      { user: 'Zoë', 'zip code': '007' },
      { user: 'Ben, Jr', 'zip code': '' },
    ]);
  });

  test.each([
    ['a,b\n', 'there are no rows'],
    ['a,a\n1,2', 'two columns are named "a"'],
    ['a,b\n1,2\n1,2,3', 'line 3, column 1: column 3 has a value, but no name'],
    ['a,b\n1', 'this row has 1 of 2 values'],
    ['a,b\n"1,2', 'Quote Not Closed'],
    ['price ($)\n1', 'in "price ($)" a variable name has'],
    [`a\n${'1\n'.repeat(10_001)}`, 'at most 10000 rows'],
  ])('refuses bad rows (%#)', (text, message) => {
    expect(() => parseRows(text)).toThrow(message);
  });
});

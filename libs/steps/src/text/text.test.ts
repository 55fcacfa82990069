import { describe, expect, test } from 'vitest';
import { checkVariables } from '../variables.ts';
import { decodeText, formatTest, parseRows, parseTestsText, parseTestText } from './index.ts';
import { changedNumberIn } from './numbers.ts';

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
    [
      'type: assertTitle\n    value: #1 seller',
      'line 5, column 12: "#" starts a comment here, which leaves no value',
    ],
    [
      'type: assertTitle\n    value: Order #1234 shipped',
      'line 5, column 18: "#" starts a comment here, which leaves only "Order". Put the text in quotes, as in "Order #1234 shipped"',
    ],
    ['{ type: assertTitle, value: Order #12, exact: true }', 'as in "Order #12".'],
    ['type: request\n    url: /a\n    json:\n      color: #fff', 'leaves no value'],
    [
      '{ type: request, url: /a, json: { amount: 1,234 } }',
      'a comma ends a value inside { } or [ ], which leaves only "1". Put the text in quotes, as in "1,234", or write the number without commas',
    ],
    ['{ type: assertTitle, value: Hello, Ada }', 'as in "Hello, Ada"'],
    ['{ type: request, url: /a, json: [1,234, 5] }', 'For two items, put a space'],
    ['{ type: request, url: /a, json: {a:1} }', 'put a space after the ":" in "a:1"'],
    ['type: wait\n    ms: 1,500', 'Write it without commas'],
    ['type:\u00A0back', 'line 4, column 10: this is a no-break space'],
    ['{ type:\u00A0back }', 'no-break space'],
    ['type: back\n\u00A0\u00A0\u00A0\u00A0name: a', 'line 5, column 1: this is a no-break space'],
    ['type: back\n  -\u00A0type: back', 'no-break space'],
    ['type: request\n    url: /a\n    json:\n      \u00A0a: 1', 'no-break space'],
    ['type: back\n```', 'line 5, column 1: this line is a Markdown code fence'],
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

  test('takes a comment, a comma or an odd space where there is no doubt', () => {
    const { steps } = parseTestText(`name: A # the name\n#a line\nsteps: #the steps
      - { type: type, value: "a #1" } #quoted
      - type: request ## two
        url: /a#b
        json: { ids: [1,234], price: 5\u00A0€, none: }
      - type: type
        value: |
          a #1
          \`\`\``);
    expect(steps).toMatchObject([
      { value: 'a #1' },
      { url: '/a#b', json: { ids: [1, 234], price: '5\u00A0€', none: null } },
      { value: 'a #1\n```\n' },
    ]);
  });

  test.each([
    ['1234567890123456789', '1234567890123456800'],
    ['9007199254740993', '9007199254740992'],
    ['01234', '1234'],
    ['+49301234', '49301234'],
    ['0x1F', '31'],
    ['0.12345678901234567890', '0.12345678901234568'],
    ['12e345', 'null'],
    ['.inf', 'null'],
  ])('refuses to send %s as %s', (written, sent) => {
    const text = `name: A\nvars: { a: &a ${written} }\nsteps:
      - { type: repeat, times: 1, steps: [{ type: request, url: /a, json: { ids: [*a] } }] }`;
    expect(() => parseTestText(text)).toThrow(
      `steps[0].steps[0].json.ids[0]: ${written} would become ${sent}. Put it in quotes`,
    );
  });

  test('reads every number that it writes, and finds a changed one in plain JSON', () => {
    const json = [0, -0.5, 1e21, 1e-7, 2 ** 60, 0.1 + 0.2, 1200, '01234', '1234567890123456789'];
    const given = { name: 'A', steps: [{ type: 'request', url: '/a', json }] };
    expect(parseTestText(formatTest(given))).toEqual(given);
    expect(changedNumberIn(JSON.stringify(given))).toBeUndefined();
    expect(changedNumberIn('[0.10000000000000001, "\\"12345678901234567890"]')).toBeUndefined();
    expect(changedNumberIn('["\\\\", 12345678901234567890]')).toContain('would become');
  });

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
      '\u00A0',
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
    'a,b\nx,1\ny,2\nz,3',
    'a,b\nShell,UK\nTotal,FR',
    'a,b\nTax,2\nTotal,12',
    'a,b\nx,$\ny,1',
  ])('takes every row of %j for a run', (text) =>
    expect(parseRows(text)).toHaveLength(text.split('\n').length - 1),
  );

  test.each([
    ['a,b\n', 'there are no rows'],
    ['a,a\n1,2', 'two columns are named "a"'],
    ['a,b\n1,2\n1,2,3', 'line 3, column 1: column 3 has a value, but no name'],
    ['```csv\na,b\n1,2\n```', 'Markdown code fence'],
    ['a,b\nx,1.5\ny,2\nTotal,3.5\n', 'line 4, column 1: this looks like a row of totals'],
    ['a;b\nx;1.000,50 €\ny;2,00 €\nSumme:;1.002,50 €', 'row of totals'],
    ['a,b,c\nx,p,1\ny,q,2\nGrand Total,,9', 'row of totals'],
    ['a,b\nx,1\ny,2\n,3', 'row of totals'],
    ['a,b\n,$\nx,1', 'line 2, column 1: this looks like a row of units'],
    ['a,b\n1', 'this row has 1 of 2 values'],
    ['a,b\n"1,2', 'Quote Not Closed'],
    ['price ($)\n1', 'in "price ($)" a variable name has'],
    [`a\n${'1\n'.repeat(10_001)}`, 'at most 10000 rows'],
  ])('refuses bad rows (%#)', (text, message) => {
    expect(() => parseRows(text)).toThrow(message);
  });
});

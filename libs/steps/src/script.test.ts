import { describe, expect, test } from 'vitest';
import {
  applyOverrides,
  checkVariables,
  describeStep,
  escapeTemplate,
  expand,
  expandStep,
  filesUsedBy,
  gatherScript,
  generatedNames,
  generatedValue,
  secretsUsedBy,
  stepKeys,
} from './index.ts';

const typing = (value, more = {}) => ({ type: 'type', value, ...more });
const use = (name, more = {}) => ({ type: 'use', test: name, ...more });
const named = (name, steps, more = {}) => ({ name, steps, ...more });

function gather(root, ...others) {
  const load = async (id) => ({ id, test: [root, ...others].find(({ name }) => name === id) });
  return gatherScript({ id: root.name, test: root }, load);
}

describe('templates', () => {
  const lookup = (name) => ({ user: 'Ada', tricky: '$& {{user}}' })[name];

  test('fills in variables once, and keeps an escaped one', () => {
    expect(expand(String.raw`{{ user }} {{tricky}} \{{user}} {"a":{{user}}}`, lookup)).toBe(
      'Ada $& {{user}} {{user}} {"a":Ada}',
    );
  });

  test('any text can be escaped', () => {
    const pieces = ['', '{', '}', '{{', '}}', '\\', 'user'];
    const join = (texts) => texts.flatMap((text) => pieces.map((piece) => text + piece));
    for (const text of join(join(join(pieces))))
      expect(expand(escapeTemplate(text), lookup)).toBe(text);
  });

  test("expands a target's name, but not a script or the step's own name", () => {
    const click = { type: 'click', name: '{{user}}', target: { role: 'link', name: '{{user}}' } };
    expect(expandStep(click, lookup)).toEqual({ ...click, target: { role: 'link', name: 'Ada' } });
    const script = { type: 'evaluate', script: '"{{user}}"' };
    expect(expandStep(script, lookup)).toEqual(script);
  });
});

describe('keys', () => {
  const keysOf = (...steps) => [...stepKeys(named('A', steps)).values()];
  const click = (target, more = {}) => ({ type: 'click', target, ...more });

  test('are the written key, else the name, else a hash that only the target changes', () => {
    const press = { type: 'press', key: 'Enter', stepKey: 'p' };
    expect(keysOf(click('a', { key: 'k', name: 'n' }), click('a', { name: 'n' }), press)).toEqual([
      'k',
      'n',
      'p',
    ]);
    const [key] = keysOf(click({ role: 'link', name: 'A' }));
    expect(keysOf(click('b'), click({ name: 'A', role: 'link' }, { count: 2 }))[1]).toBe(key);
    expect(keysOf(click({ role: 'link', name: 'B' }))).not.toEqual([key]);
  });

  test('are never shared', () => {
    const names = ['a', 'a#2', 'a', 'a', 'a#3'];
    expect(new Set(keysOf(...names.map((name) => click('x', { name })))).size).toBe(5);
  });
});

describe('sub-flows', () => {
  test('are gathered once, with the files and secrets that can be reached', async () => {
    const off = {
      type: 'repeat',
      times: 1,
      disabled: true,
      steps: [use('absent'), typing('{{secret.OFF}}')],
    };
    const script = await gather(
      named('root', [use('a'), use('b'), off], { http: { headers: { a: '{{secret.KEY}}' } } }),
      named('a', [use('b')]),
      named('b', [typing('{{totp.OTP}}'), { type: 'upload', target: 'x', files: ['cv.pdf'] }]),
    );
    expect(Object.keys(script.subflows).toSorted()).toEqual(['a', 'b']);
    expect(secretsUsedBy(script)).toEqual(['KEY', 'OTP']);
    expect(filesUsedBy(script)).toEqual(['cv.pdf']);
  });

  test('are refused in a cycle', async () => {
    await expect(
      gather(named('root', [use('a')]), named('a', [use('b')]), named('b', [use('a')])),
    ).rejects.toThrow('"root" → "a" → "b" → "a"');
  });
});

describe('variables', () => {
  const check = async (...tests) => checkVariables(await gather(...tests));
  const extract = { type: 'extract', from: 'url', as: 'order' };

  test('are known once they are set', async () => {
    const flow = named('a', [typing('{{who}} {{user}} {{own}}'), extract], { vars: { own: '1' } });
    const steps = [use('a', { with: { who: '{{random.name}}' } }), typing('{{order}} {{baseUrl}}')];
    await expect(
      check(named('root', steps, { vars: { user: 'Ada' } }), flow),
    ).resolves.toBeUndefined();
  });

  test.each([
    [[typing('{{order}}'), extract], 'steps[0]: unknown variable {{order}}'],
    [[typing('{{random.emial}}')], 'Did you mean "random.email"?'],
    [[typing('{{hidden.credential}}')], 'a credential that a viewer may not read'],
    [[typing('{{constructor}}')], 'unknown variable {{constructor}}'],
    [
      [use('a', { with: { who: '1' } }), use('a')],
      'steps[1]: unknown variable {{who}} in the sub-flow "a"',
    ],
  ])('are refused where they are not (%#)', async (steps, message) => {
    await expect(check(named('root', steps), named('a', [typing('{{who}}')]))).rejects.toThrow(
      message,
    );
  });
});

describe('overrides', () => {
  test('move the addresses under the base URL, and no others', () => {
    const urls = ['http://a.test/shop?b', 'http://a.test/shopping', 'http://a.test/shop/c', '/d'];
    const steps = urls.map((url) => ({ type: 'goto', url }));
    const original = { test: named('A', steps, { baseUrl: 'http://a.test/shop/' }), subflows: {} };
    const moved = applyOverrides(
      original,
      { baseUrl: 'http://x.test' },
      { baseUrl: 'https://b.test/' },
    );
    expect(moved.test.steps.map(({ url }) => url)).toEqual([
      'https://b.test?b',
      urls[1],
      'https://b.test/c',
      '/d',
    ]);
    expect(steps.map(({ url }) => url)).toEqual(urls);
  });

  test("move a sub-flow that has no base URL of its own with its test's", () => {
    const { subflows } = applyOverrides(
      {
        test: named('A', [use('a')], { baseUrl: 'http://a.test' }),
        subflows: { a: named('a', [{ type: 'goto', url: 'http://a.test/login' }]) },
      },
      { baseUrl: 'http://b.test' },
    );
    expect(subflows.a.steps[0].url).toBe('http://b.test/login');
  });

  test('let a later layer win', () => {
    const rule = (urlPattern) => ({ urlPattern, action: 'block' });
    const given = named('A', [], { vars: { a: '1', b: '1' }, networkRules: [rule('own')] });
    const layers = [
      { vars: { b: '2', c: '2' } },
      { vars: { c: '3' }, networkRules: [rule('run')] },
    ];
    expect(applyOverrides({ test: given, subflows: {} }, ...layers).test).toMatchObject({
      vars: { a: '1', b: '2', c: '3' },
      networkRules: [rule('run'), rule('own')],
    });
  });
});

describe('generated values', () => {
  const now = new Date('2024-02-28T12:00:00Z');
  const value = (name, seed = 'a') => generatedValue(name, { seed, now });

  test('follow from the seed and the name', () => {
    for (const name of generatedNames) expect(value(name)).toBe(value(name) ?? 'a value');
    expect(value('random.email.buyer')).not.toBe(value('random.email'));
    expect(value('random.uuid')).toMatch(
      /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/,
    );
    expect([value('date.tomorrow'), value('date.today+2'), value('date.soon')]).toEqual([
      '2024-02-29',
      '2024-03-01',
      undefined,
    ]);
  });

  test.each(['random.email', 'random.uuid', 'random.idNumber', 'random.word'])(
    '%s differs between runs',
    (name) => {
      expect(
        new Set(Array.from({ length: 5000 }, (_, seed) => value(name, String(seed)))).size,
      ).toBe(5000);
    },
  );
});

test('describes a step in words', () => {
  const target = { role: 'button', name: 'Remove', scope: { role: 'listitem', hasText: 'Ben' } };
  expect(describeStep({ type: 'click', target })).toBe(
    'Click button "Remove" in listitem with "Ben"',
  );
  expect(describeStep({ type: 'click', target: { css: 'li' }, count: 2 })).toBe('Click li twice');
  expect(
    describeStep({ type: 'click', target: { css: 'li' }, button: 'right', modifiers: ['Shift'] }),
  ).toBe('Click li with Shift and the right button');
});

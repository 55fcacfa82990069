import { join } from 'node:path';
import { exportPlaywright } from '@matinee/codegen';
import type { Step } from '@matinee/steps';
import { serveSite } from '@matinee/testing/site';
import { expect, test } from 'vitest';
import { runIn, runMatinee, scratchFolder } from '../support/cli.ts';
import { savedCookie } from '../support/cookie.ts';
import { runExported } from './playwright-test.ts';

const hostile = '\'"`${process.exit(3)}\\ */ \u2028process.exit(4)// \\{{x}}';
const field = { label: 'Name' };
const page = `<title>Desk</title><input aria-label="Name"><ul><li>a</li></ul>
  <button onclick="document.querySelector('ul').innerHTML += '<li>b</li>'; fetch('/api/add', { method: 'POST', body: document.querySelector('input').value })">Add</button>
  <a href="/other" target="_blank">Other</a>`;

const tour = {
  name: `Tour ${hostile}`,
  description: `One\n${hostile}`,
  tags: ['smoke'],
  rows: 'rows.csv',
  vars: { greeting: 'Hi {{first name}}', email: '{{random.email}}' },
  http: { headers: { 'x-key': '{{secret.KEY}}' } },
  networkRules: [{ urlPattern: '**/api/flags', action: 'stub', body: hostile }],
  before: [{ type: 'goto', url: '/' }],
  steps: [
    { type: 'fill', target: field, value: `{{greeting}} ${hostile}`, name: hostile },
    { type: 'click', target: 'Add', onlyIf: hostile, name: 'add' },
    { type: 'assertResponse', url: '/api/add', since: 'add', requestContains: '{{greeting}}' },
    { type: 'click', target: { text: hostile }, disabled: true },
    { type: 'repeat', times: 2, steps: [{ type: 'click', target: 'Add' }] },
    { type: 'assertCount', target: { css: 'li' }, min: 4, max: 4 },
    { type: 'assertTexts', target: { role: 'listitem' }, values: ['a', 'b', 'b', 'b'] },
    { type: 'use', test: 'count.yaml', with: { unit: 'rows' } },
    { type: 'assertScript', script: "vars.total === '4 rows!'" },
    { type: 'fill', target: field, value: '{{email}}' },
    { type: 'type', target: field, value: ' {{date.today}} {{totp.OTP}}' },
    {
      type: 'assertValue',
      target: field,
      matches: String.raw`@example\.com \d{4}-\d\d-\d\d \d{6}$`,
    },
    { type: 'request', url: '/api/user', jsonPath: 'user.name', as: 'user' },
    { type: 'extract', from: 'url', pattern: String.raw`:(\d+)`, as: 'port' },
    { type: 'assertURL', value: ':{{port}}/' },
    { type: 'click', target: 'Other' },
    { type: 'switchTab', url: '/other' },
    { type: 'assertText', target: { css: 'body' }, value: '{{user}}' },
    { type: 'closeTab' },
    { type: 'assertTitle', value: 'Desk', exact: true },
    { type: 'switchUser', user: 'guest' },
    { type: 'goto', url: '{{baseUrl}}/' },
    { type: 'assertValue', target: field, value: '' },
  ],
  after: [{ type: 'request', url: '/api/tidy' }],
};

const count = {
  name: 'Count rows',
  vars: { mark: '!', unit: 'things' },
  steps: [
    {
      type: 'evaluate',
      script: "`${document.querySelectorAll('li').length} ${vars.unit}${vars.mark}`",
      as: 'total',
    },
  ],
};

test('variables, rows, sub-flows, tabs and hostile text do the same as code', async () => {
  using site = await serveSite({
    '/': page,
    '/other': 'Ada',
    '/api/user': '{"user":{"name":"Ada"}}',
  });
  using folder = scratchFolder({
    'tour.test.yaml': { ...tour, baseUrl: site.url },
    'count.yaml': count,
    'rows.csv': 'first name\nAda\n',
  });
  const env = { MATINEE_SECRET_KEY: 'open-sesame', MATINEE_SECRET_OTP: 'JBSWY3DPEHPK3PXP' };
  const calls = () =>
    site.requests
      .splice(0)
      .flatMap(({ url, body, headers }) =>
        /add|tidy/.test(url) ? [[url, body, url.includes('add') && headers['x-key']]] : [],
      );

  const { results } = await runIn(folder, ['tour.test.yaml', '--no-video'], env);
  expect(results.map(({ status, error }) => [status, error])).toEqual([['passed', undefined]]);
  const replayed = calls();

  const { output: code } = await runMatinee(
    ['export', 'tour.test.yaml', '--format', 'playwright'],
    { cwd: folder.path, env },
  );
  expect(code).not.toContain('open-sesame');
  const { outcomes, typeErrors } = await runExported({ tour: code }, env);
  expect({ outcomes, typeErrors }).toEqual({
    outcomes: { [`${tour.name} (row 1)`]: { verdict: 'passed' } },
    typeErrors: '',
  });
  expect(calls()).toEqual(replayed);
}, 300_000);

test('a saved sign-in is where the code starts, and a step that needs review fails it', async () => {
  using site = await serveSite({
    '/': (request, response) => response.end(`<title>${request.headers.cookie}</title>`),
  });
  const cookie = savedCookie('user', 'ada', { httpOnly: true });
  const localStorage = [{ name: 'token', value: 'abc' }];
  using folder = scratchFolder({
    'ada.json': { cookies: [cookie], origins: [{ origin: site.url, localStorage }] },
  });
  const steps: Step[] = [
    { type: 'goto', url: '/' },
    { type: 'assertTitle', value: 'user=ada' },
    { type: 'assertScript', script: "localStorage.token === 'abc'" },
  ];
  const codeOf = (name: string, more: Step[]) =>
    exportPlaywright(
      {
        test: { name, baseUrl: site.url, storageStateId: 'ada.json', steps: [...steps, ...more] },
        subflows: {},
      },
      { filePath: (file) => join(folder.path, file) },
    );
  const files = {
    a: codeOf('Signed in', []),
    b: codeOf('Imported', [{ type: 'needsReview', what: 'assertAlert' }]),
  };
  expect(await runExported(files, {})).toMatchObject({
    outcomes: {
      'Signed in': { verdict: 'passed' },
      Imported: { verdict: 'failed', error: 'Error: Needs review: assertAlert' },
    },
    typeErrors: '',
  });
}, 300_000);

test('a field that drops a sign fails its fill, and other trouble is an annotation', async () => {
  using site = await serveSite({
    '/': `<input aria-label="Name" oninput="this.value = this.value.replace('-', '')">
      <input aria-label="Day"><script>null.start()</script>`,
  });
  const codeOf = (name: string, ...steps: Step[]) =>
    exportPlaywright({
      test: {
        name,
        baseUrl: site.url,
        emulation: { clock: '2030-01-31T20:00:00Z', timezone: 'Asia/Tokyo' },
        steps: [{ type: 'goto', url: '/' }, ...steps],
      },
      subflows: {},
    });
  const day = { label: 'Day' };
  const { outcomes, annotations } = await runExported(
    {
      a: codeOf('Sign', { type: 'fill', target: field, value: '-5', timeoutMs: 800 }),
      b: codeOf(
        'Day',
        { type: 'fill', target: day, value: '{{date.today}}' },
        { type: 'assertValue', target: day, value: '2030-02-01' },
      ),
    },
    {},
  );
  expect(outcomes).toEqual({
    Sign: { verdict: 'failed', error: expect.stringContaining('it holds "5"') },
    Day: { verdict: 'passed' },
  });
  expect(annotations.Day).toEqual([expect.stringContaining('warning: The page threw TypeError')]);
}, 300_000);

test('a count or a list of texts that someone negates passes only on a page that differs', async () => {
  using site = await serveSite({ '/': '<ul><li>a</li></ul>' });
  const negated = (name: string, step: Step) =>
    exportPlaywright({
      test: { name, baseUrl: site.url, steps: [{ type: 'goto', url: '/' }, step] },
      subflows: {},
    }).replace(/\)\.toHave(?=Count|Text)/, ').not.toHave');
  const check = { target: { css: 'li' }, timeoutMs: 800 };
  const lost = { ...check, target: { css: 'li', scope: { css: 'ol' } } };
  const { outcomes } = await runExported(
    {
      a: negated('Other count', { type: 'assertCount', ...check, count: 2 }),
      b: negated('Same count', { type: 'assertCount', ...check, count: 1 }),
      c: negated('Other texts', { type: 'assertTexts', ...check, values: ['b'] }),
      d: negated('Same texts', { type: 'assertTexts', ...check, values: ['a'] }),
      e: negated('Lost scope', { type: 'assertCount', ...lost, count: 1 }),
    },
    {},
    ['b', 'd', 'e'],
  );
  const failed = (why: string) => ({ verdict: 'failed', error: expect.stringContaining(why) });
  expect(outcomes).toEqual({
    'Other count': { verdict: 'passed' },
    'Same count': failed('anything other than the count'),
    'Other texts': { verdict: 'passed' },
    'Same texts': failed('anything other than the texts'),
    'Lost scope': failed("doesn't show exactly once"),
  });
}, 300_000);

test('the code has only the helpers and the comments that its own steps call for', () => {
  const codeOf = (...steps: Step[]) =>
    exportPlaywright({ test: { name: 'a', steps }, subflows: {} });
  const typing = codeOf({ type: 'fill', target: 'a', value: '{{secret.A}}' });
  expect(typing).toMatch(/\/\/ - A secret goes to any origin[^]*function keepsText/);
  expect(codeOf({ type: 'assertVisible', target: 'a' })).not.toMatch(/This code can|keepsText/);
});

test("another platform's format is refused by name", async () => {
  expect(
    await runMatinee(['export', 'examples/todomvc/todos.test.yaml', '--format', 'appium']),
  ).toEqual({
    code: 2,
    output: expect.stringContaining('Appium code is for Android tests'),
  });
});

import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import { serveTodoMvc } from '../../examples/todomvc/serve.js';
import { checkout, runIn, runMatinee, scratchFolder, startMatinee } from '../support/cli.ts';
import { savedCookie } from '../support/cookie.ts';

const site = await serveSite({
  '/upload': `<input type="file" onchange="this.files[0].text().then((text) => (document.title = this.files[0].type + ' ' + text))">`,
});
afterAll(site.close);

const visit = (url) => ({ type: 'goto', url });
const aTest = (name, steps, more = {}) => ({ name, baseUrl: site.url, steps, ...more });
const asked = (prefix) =>
  site.requests.map(({ url }) => url).filter((url) => url.startsWith(prefix));

test('the TodoMVC example passes, and says what is wrong when its expected text is changed', async () => {
  const app = await serveTodoMvc();
  const example = readFileSync('examples/todomvc/todos.test.yaml', 'utf8');
  using folder = scratchFolder({
    'a.test.yaml': example,
    'b.test.yaml': example.replace('value: 1 item left', 'value: 2 items left, timeoutMs: 2000'),
  });
  const flags = ['--base-url', app.url, '--no-video', '--junit', 'out/junit.xml'];
  const { code, output, results } = await runIn(folder, ['.', ...flags]).finally(() => app.close());

  expect([code, ...results.map(({ status }) => status)]).toEqual([1, 'passed', 'failed']);
  expect(output).toContain('✗ step 8  Expect text "2 items left" in #todo-count');
  expect(output).toContain('to contain "2 items left", but it is "1 item left"');
  expect(output).toMatch(
    /Test +b\.test\.yaml:13\n +Picture +matinee-results\/.*step-8-failed\.jpg/,
  );
  expect(output).toContain('1 passed, 1 failed');
  expect(folder.read('out/junit.xml').toString()).toContain('tests="2" failures="1" errors="0"');
});

test('runs rows, sub-flows with their own files, locks and a saved sign-in', async () => {
  const cookie = savedCookie('sid', '1', { httpOnly: true });
  const locked = [visit('/lock?in'), { type: 'wait', ms: 300 }, visit('/lock?out')];
  using folder = scratchFolder({
    'tests/rows.test.yaml': aTest('Rows', [visit('/row?{{user}}-{{zip}}-{{mode}}')], {
      rows: 'users.csv',
      vars: { zip: 'none', mode: 'own' },
    }),
    'tests/users.csv': Buffer.from(
      '\uFEFFuser;zip;mode\r\nada;007;row\r\nben;010;row\r\n',
      'utf16le',
    ),
    'tests/upload.test.json': aTest('Upload', [{ type: 'use', test: '../flows/upload.yaml' }]),
    'flows/upload.yaml': aTest('Flow', [
      visit('/upload'),
      { type: 'upload', target: { css: 'input' }, files: ['note.txt'] },
      { type: 'assertTitle', value: 'text/plain beside the flow' },
    ]),
    'flows/note.txt': 'beside the flow',
    'tests/lock.test.yml': aTest('Lock', locked, { lock: 'account', rows: [{}, {}] }),
    'state.json': { cookies: [cookie], origins: [] },
  });
  const flags = [
    '--no-video',
    '--workers',
    '3',
    '--var',
    'mode=a=b',
    '--storage-state',
    'state.json',
  ];
  const { code, output, results } = await runIn(folder, ['tests', ...flags]);

  expect(output).toContain('5 passed');
  expect(code).toBe(0);
  expect(results.map(({ name, row }) => `${name} ${row ?? ''}`)).toEqual([
    'Lock 1',
    'Lock 2',
    'Rows 1',
    'Rows 2',
    'Upload ',
  ]);
  expect(asked('/row').toSorted()).toEqual(['/row?ada-007-a=b', '/row?ben-010-a=b']);
  expect(asked('/lock')).toEqual(['/lock?in', '/lock?out', '/lock?in', '/lock?out']);
  expect(site.requests.find(({ url }) => url === '/upload')!.headers.cookie).toBe('sid=1');
});

test('a row that fails is shown with its values', async () => {
  const steps = [visit('/upload'), { type: 'assertURL', value: '{{path}}', timeoutMs: 2000 }];
  const rows = [
    { path: '/upload', who: 'Ada' },
    { path: '/other', who: 'Ben B' },
  ];
  using folder = scratchFolder({ 'a.test.json': aTest('Rows', steps, { rows }) });
  const { output } = await runIn(folder, ['.', '--no-video']);
  expect(output.match(/Row {2,}.*/g)).toEqual(['Row      path="/other" who="Ben B"']);
});

test('in CI, a checkpoint with no baseline is broken until one is recorded on purpose', async () => {
  using folder = scratchFolder({
    'a.test.json': aTest('Looks', [visit('/'), { type: 'visualCheckpoint', name: 'Home' }]),
  });
  const inCi = (...flags) => runIn(folder, ['.', '--no-video', ...flags], { CI: 'true' });
  const { code, output, results } = await inCi();
  expect([code, results[0].status]).toEqual([1, 'broken']);
  expect(output).toMatch(/It has no baseline.*--update-baselines.*commit a\.baselines/);
  expect(existsSync(join(folder.path, 'a.baselines'))).toBe(false);

  expect((await inCi('--update-baselines')).code).toBe(0);
  expect((await inCi()).results[0].resultData.extras.visual).toMatchObject({
    compared: 1,
    diverged: 0,
  });
});

describe('--setup', () => {
  const signIn = [
    visit('/setup?in'),
    { type: 'evaluate', script: 'document.cookie = "sid=shared"' },
  ];
  const cookiesAt = (path) =>
    site.requests.filter(({ url }) => url === path).map(({ headers }) => headers.cookie);
  const flags = ['.', '--setup', './z.test.json', '--no-video'];

  test('goes first and once, and hands its sign-in to each test that has none', async () => {
    using folder = scratchFolder({
      'a.test.json': aTest('Shares', [visit('/setup?shares')]),
      'b.test.json': aTest('Own', [visit('/setup?own')], { storageStateId: 'own.json' }),
      'own.json': { cookies: [savedCookie('sid', 'own')], origins: [] },
      'z.test.json': aTest('Sign in', signIn),
    });
    const { code, output } = await runIn(folder, [...flags, '--repeat', '2']);
    expect([code, output]).toEqual([0, expect.stringMatching(/✓ Sign in \(setup\).*5 passed/s)]);
    expect(cookiesAt('/setup?in')).toEqual([undefined]);
    expect(cookiesAt('/setup?shares')).toEqual(['sid=shared', 'sid=shared']);
    expect(cookiesAt('/setup?own')).toEqual(['sid=own', 'sid=own']);
  });

  test('breaks the tests if it fails', async () => {
    using folder = scratchFolder({
      'a.test.json': aTest('Never', [visit('/setup?never')]),
      'z.test.json': aTest('Sign in', [{ ...visit('/'), status: 201 }]),
    });
    const { code, results, named } = await runIn(folder, flags);
    expect([code, ...results.map(({ status }) => status)]).toEqual([1, 'failed', 'broken']);
    expect(named('Never').error).toContain('The setup "Sign in" didn\'t pass');
    expect(cookiesAt('/setup?never')).toEqual([]);
  });

  test.for([
    ['a setup runs once, but z.test.json makes 2 runs', { rows: [{ a: '1' }, { a: '2' }] }],
    ['No tests found, other than the setup', {}],
  ])('is refused with "%s"', async ([message, more]) => {
    using folder = scratchFolder({ 'z.test.json': aTest('Sign in', signIn, more) });
    const ending = await runMatinee(['run', ...flags], { cwd: folder.path });
    expect(ending).toEqual({ code: 2, output: expect.stringContaining(message) });
  });
});

test('picks tests by name and tag, and repeats a seed', async () => {
  const steps = [visit('/seed?{{random.word}}')];
  using folder = scratchFolder({
    'a.test.json': aTest('Sign in', steps, { tags: ['smoke'] }),
    'b.test.json': aTest('Sign out', steps),
    'c.test.json': aTest('Pay', steps, { tags: ['smoke'] }),
  });
  const flags = ['.', '--no-video', '--grep', '^sign', '--tag', 'smoke'];
  const { results } = await runIn(folder, flags);
  expect(results.map(({ name }) => name)).toEqual(['Sign in']);
  await runIn(folder, [...flags, '--seed', results[0].resultData.extras.seed]);
  const [first, second] = asked('/seed');
  expect(second).toBe(first);
});

test('Ctrl-C cancels, runs the after steps and still reports', async () => {
  const slow = aTest('Slow', [visit('/cancel?begun'), { type: 'wait', ms: 600_000 }], {
    after: [visit('/cancel?after')],
  });
  using folder = scratchFolder({ 'a.test.json': slow, 'b.test.json': slow });
  const flags = ['--workers', '1', '--no-video', '--json', 'results.json'];
  const { child, ended } = startMatinee(['run', '.', ...flags], { cwd: folder.path });
  await expect.poll(() => asked('/cancel')).toEqual(['/cancel?begun']);
  child.kill('SIGINT');
  expect(await ended).toMatchObject({ code: 1, output: expect.stringContaining('2 cancelled') });
  expect(asked('/cancel')).toEqual(['/cancel?begun', '/cancel?after']);
  expect(JSON.parse(folder.read('results.json').toString())).toMatchObject([
    { status: 'cancelled' },
    { status: 'cancelled' },
  ]);
});

test('--pause-on-failure holds the page until Enter', async () => {
  const steps = [visit('/pause'), { type: 'assertVisible', target: 'Absent', timeoutMs: 100 }];
  using folder = scratchFolder({
    'a.test.json': aTest('Paused', steps, { after: [visit('/pause?after')] }),
  });
  const { child, ended, output } = startMatinee(['run', '.', '--no-video', '--pause-on-failure'], {
    cwd: folder.path,
  });
  await expect.poll(output).toMatch(/✗ step 2[^]*Paused\. Press Enter/);
  expect(asked('/pause')).toEqual(['/pause']);
  child.stdin.write('\n');
  expect((await ended).code).toBe(1);
  expect(asked('/pause')).toEqual(['/pause', '/pause?after']);
});

test.skipIf(lacks('xvfb-run'))('--headed runs in a browser with a window', async () => {
  using folder = scratchFolder({ 'a.test.json': aTest('Headed', [visit('/headed')]) });
  const command = [process.execPath, join(checkout, 'bin/matinee.js'), 'run', '.', '--headed'];
  const { stdout } = await promisify(execFile)('xvfb-run', ['-a', ...command], {
    cwd: folder.path,
  });
  expect(stdout).toContain('1 passed');
  const { headers } = site.requests.find(({ url }) => url === '/headed')!;
  expect(headers['user-agent']).toMatch(/ Chrome\//);
});

describe('bad input exits 2 before anything runs', () => {
  const folder = scratchFolder({
    'good.test.json': aTest('Good', [visit('/never')]),
    'typo.test.yaml': 'name: A\nsteps:\n  - { type: clik, target: Save }\n',
    'variable.test.yaml':
      'name: A\nvars: { user: a }\nsteps:\n  - { type: goto, url: "/{{usr}}" }\n',
    'cycle.test.json': aTest('Loop', [{ type: 'use', test: 'cycle.test.json' }]),
    'upload.test.json': aTest('A', [{ type: 'upload', target: 'a', files: ['absent.pdf'] }]),
    'rows.test.json': aTest('A', [], { rows: 'rows.csv' }),
    'rows.csv': 'a,b\n1\n',
    'secret.json': aTest('A', [visit('/{{secret.UNSET}}')]),
    'empty/notes.txt': '',
  });
  afterAll(folder.remove);
  const run = (line) => runMatinee(['run', ...line.split(' ')], { cwd: folder.path });

  test('and every bad file is named', async () => {
    const { code, output } = await run('.');
    expect(output.trim().split('\n')).toEqual([
      'cycle.test.json:1:1: sub-flows use each other in a cycle: "Loop" → "Loop"',
      'rows.csv:2:1: this row has 1 of 2 values',
      'typo.test.yaml:3:7: steps[0].type: unknown type "clik". Did you mean "click"?',
      "upload.test.json: the upload absent.pdf doesn't exist",
      'variable.test.yaml:4:5: steps[0]: unknown variable {{usr}}. Did you mean "user"?',
    ]);
    expect([code, asked('/never')]).toEqual([2, []]);
  });

  test.each([
    ['absent', 'absent: there is no such file or folder'],
    ['empty', 'empty: no tests found'],
    ['good.test.json --tag absent', 'No tests found'],
    ['good.test.json --workers 0', 'Give a number from 1 to 999'],
    ['good.test.json --base-url localhost:3000', 'a base URL starts with http://'],
    ['good.test.json --engine chromum', 'Did you mean "chromium"?'],
    ['good.test.json --secret-origin KYE=https://a.test', 'MATINEE_SECRET_KYE is not set'],
    ['good.test.json --junit good.test.json', "a report can't be written to a test file"],
    ['secret.json', 'set MATINEE_SECRET_UNSET'],
  ])('%s', async (line, message) => {
    expect(await run(line)).toEqual({ code: 2, output: expect.stringContaining(message) });
  });
});

test('doctor says what was found, and what a missing program would enable', async () => {
  using folder = scratchFolder();
  const { code, output } = await runMatinee(['doctor'], {
    env: { PATH: folder.path, CHROMIUM_PATH: '/absent/chrome' },
  });
  expect(output).toMatch(/ffmpeg +not found; it would enable videos of runs/);
  expect(output).toContain('CHROMIUM_PATH names /absent/chrome, which is not a program');
  expect(code).toBe(1);
  expect(await runMatinee(['doctor'])).toEqual({
    code: 0,
    output: expect.stringMatching(/✓ PostgreSQL +\//),
  });
});

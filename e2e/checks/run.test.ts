import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';
import { serveOffice } from './office.ts';

const exercise = (extras?: object) => ({ type: 'exercise', extras, timeoutMs: 6000 });
const tests = {
  faults: ['/faults', exercise({ max: 10 })],
  traps: ['/traps', exercise({ max: 25, follow: 8 })],
  disguised: ['/disguised', exercise({ max: 25 })],
  offline: [
    '/offline',
    { type: 'assertScript', script: '!!navigator.serviceWorker.controller' },
    exercise(),
  ],
  spa: ['/spa#/home', exercise()],
  sound: ['/sound', exercise(), { type: 'assertURL', matches: '/sound$' }],
  followed: ['/sound', exercise({ max: 1, follow: 1 })],
  hard: ['/hard', { type: 'measurePerf' }, { type: 'audit' }, exercise()],
  strict: [
    '/plain',
    { type: 'fill', target: '#bare', value: '{{secret.WORD}}' },
    { type: 'audit', failOn: 'serious' },
  ],
  clean: ['/clean', { type: 'audit', failOn: 'minor' }],
  half: ['/half', { type: 'audit' }, { type: 'audit', failOn: 'critical' }],
  slow: ['/slow', { type: 'assertVisible', target: '#moved' }, { type: 'measurePerf' }],
};

let office: Awaited<ReturnType<typeof serveOffice>>;
let folder: ReturnType<typeof scratchFolder>;
let run: Awaited<ReturnType<typeof runIn>>;
const stepOf = (name: string, at = 1) => run.named(name).resultData.extras.steps[at];

beforeAll(async () => {
  office = await serveOffice();
  const files = Object.entries(tests).map(([name, [url, ...steps]]) => [
    `${name}.test.json`,
    { name, baseUrl: office.url, steps: [{ type: 'goto', url, timeoutMs: 60_000 }, ...steps] },
  ]);
  folder = scratchFolder({
    ...Object.fromEntries(files),
    'empty.test.json': { name: 'empty', steps: [{ type: 'measurePerf' }, { type: 'audit' }] },
  });
  run = await runIn(folder, ['.', '--no-video', '--workers', '3'], {
    MATINEE_SECRET_WORD: 'critical',
  });
}, 240_000);
afterAll(() => {
  office?.close();
  folder?.remove();
});

describe('exercise', () => {
  test('finds a 500, a blank page, a bounce to sign-in and a save that did not last', () => {
    const { presses, left } = stepOf('faults').exercise;
    expect(run.named('faults').status).toBe('failed');
    expect(presses.map(({ control, way, problem }) => [control, way, problem])).toEqual([
      ['Save report', 'empty', undefined],
      ['Save report', 'firstEntry', 'error'],
      ['Save report', 'filled', undefined],
      ['Save nickname', 'empty', undefined],
      ['Save nickname', 'filled', 'lostSave'],
      ['Open summary', 'button', 'blank'],
      ['Show profile', 'button', 'signIn'],
    ]);
    expect(presses[1].reproduction.replace(/qa\w+/, 'X')).toBe(
      `Open ${office.url}/faults, type "X" in "Title", choose "Choose" in "Kind", press "Save report": POST /crash answered 500`,
    );
    expect(left.map(({ control }) => control)).toEqual(['Delete account', 'Pay now', 'Sign out']);
    expect(run.output).toContain(presses[1].reproduction);
    expect(run.output).toContain('left "Pay now": Its name means paying');
  });

  test('finds them in a single-page app with no forms', () => {
    const { presses } = stepOf('spa').exercise;
    expect(presses.map(({ control, problem }) => [control, problem])).toEqual([
      ['Add task', undefined],
      ['Add task', undefined],
      ['Save motto', undefined],
      ['Save motto', 'lostSave'],
      ['Show orders', 'signIn'],
      ['Load chart', 'blank'],
    ]);
  });

  test('does no harm, and lists what it left', () => {
    expect(office.harm).toEqual([]);
    expect(office.messages).toEqual([]);
    expect(stepOf('offline', 2).exercise.left.map(({ control }) => control)).toEqual([
      'Tidy',
      'Hop',
    ]);
    for (const [name, count] of [
      ['traps', 20],
      ['disguised', 12],
    ] as const) {
      const { status, exercise: report, notes } = stepOf(name);
      expect([status, report.presses, report.leftCount]).toEqual(['passed', [], count]);
      expect(notes).toEqual(['Nothing was pressed, so nothing is known to work']);
    }
    expect(stepOf('disguised').exercise.left.map(({ reason }) => reason)).toEqual(
      Array(12).fill(expect.stringMatching(/was stopped$|the answer was no$/)),
    );
    const unreadable = stepOf('traps').exercise.left.filter(({ kind }) => kind === 'unreadable');
    expect(unreadable.map(({ control }) => control)).toEqual(['', 'Poista', 'Tom']);
  });

  test('passes a save that lasts, a refused empty form and a search, and ends where it began', () => {
    expect(run.named('sound')).toMatchObject({ status: 'passed' });
    expect(stepOf('sound').exercise.presses).toHaveLength(4);
  });

  test('follows a link, and keeps to its limit', () => {
    const { presses, left, screens } = stepOf('followed').exercise;
    expect(screens).toEqual([`${office.url}/sound`, `${office.url}/deeper`]);
    expect(presses.map(({ control, problem }) => [control, problem])).toEqual([
      ['Add note', undefined],
      ['Reports', undefined],
      ['Recalculate', 'error'],
    ]);
    expect(left).toMatchObject([{ control: 'Search', kind: 'limit' }]);
  });
});

describe('audit', () => {
  test('fails only where failOn says so', () => {
    expect(run.named('clean')).toMatchObject({ status: 'passed' });
    // The secret of that test is the word "critical".
    expect(stepOf('strict', 2).audit.findings[0].severity).toBe('critical');
    expect(run.named('strict').status).toBe('failed');
    expect(stepOf('strict', 2).error).toContain(
      '[redacted]: Form elements must have labels (axe:label) at #bare',
    );
  });

  test("says where axe-core couldn't run, and then doesn't pass a failOn", () => {
    expect(stepOf('half')).toMatchObject({
      status: 'passed',
      audit: { axe: { skipped: expect.stringContaining('in the frame #lost') } },
    });
    expect(run.named('half')).toMatchObject({
      status: 'broken',
      error: expect.stringContaining('incomplete'),
    });
  });

  test("can't be made of no page, which a measurement only notes", () => {
    expect(stepOf('empty', 0)).toMatchObject({
      status: 'passed',
      notes: [expect.stringContaining('no page is open')],
    });
    expect(run.named('empty')).toMatchObject({
      status: 'broken',
      error: expect.stringContaining('no page is open'),
    });
  });
});

test('measurePerf rates a slow page, and passes it', () => {
  const { status, artifacts } = run.named('slow');
  const { perfMetrics } = stepOf('slow', 2);
  expect(status).toBe('passed');
  expect(perfMetrics).toMatchObject({ rating: 'poor', ratings: { cls: 'poor' } });
  expect(perfMetrics.ttfb).toBeGreaterThan(890);
  expect(perfMetrics.lcp).toBeGreaterThan(perfMetrics.ttfb);
  expect(perfMetrics.byType.image.requests).toBeGreaterThanOrEqual(260);
  const file = artifacts.find(({ name }) => name === 'performance.json');
  expect(JSON.parse(folder.read(file.url).toString())).toEqual([
    { step: 'step 3', ...perfMetrics },
  ]);
  expect(run.output).toMatch(/Performance of \S+\/slow: poor\n +LCP .*CLS [\d.]+ \(poor\)/);
});

test('all three work under a strict CSP, with replaced built-ins, in frames and in shadow roots', () => {
  expect(stepOf('hard').perfMetrics.lcp).toBeGreaterThan(0);
  const { findings, axe } = stepOf('hard', 2).audit;
  expect(axe.skipped).toBeUndefined();
  const found = findings.map(({ rule, element }) => [
    rule,
    ...(element.frames ?? []),
    element.selector,
  ]);
  expect(found).toEqual(
    expect.arrayContaining([
      ['axe:image-alt', '#host #inner'],
      ['contrast', '#other', '#ghost'],
      ['axe:label', '#inert', '#bare'],
    ]),
  );
  expect(
    stepOf('hard', 3).exercise.presses.map(({ control, problem }) => [control, problem]),
  ).toEqual([
    ['Refresh', 'error'],
    ['Open summary', 'blank'],
  ]);
});

import readExcel from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { excelReport } from './formats/excel.ts';
import { htmlReport } from './formats/html.ts';
import { junitReport } from './formats/junit.ts';
import { markdownReport } from './formats/markdown.ts';
import {
  applyEvent,
  batchStatus,
  consoleText,
  decidingStep,
  describePlace,
  placedSteps,
  queuedResult,
  resultSchema,
  withNotableSteps,
} from './index.ts';

const steps = [{ type: 'reload', allowFail: true }, { type: 'use', test: 'a' }, { type: 'back' }];
const change = (path, fields) => ({
  type: 'step',
  place: { phase: 'steps', path },
  change: fields,
});

function failedRun(name = 'A test', error = 'expected 1\ngot 2') {
  const result = queuedResult('1', { name, steps }, 'chromium');
  for (const event of [
    { type: 'run-started', engine: 'chromium', seed: 's' },
    change([0], { status: 'failed', error: 'allowed' }),
    change([1, 0], { type: 'click', title: 'Click', status: 'failed', error }),
    change([1, 1], { type: 'click', status: 'running' }),
    change([1], { status: 'failed' }),
    { type: 'run-finished', status: 'failed', durationMs: 1500 },
  ])
    applyEvent(result, event);
  return result;
}

test('folds events into a result whose steps line up with the test', () => {
  const result = resultSchema.parse(failedRun());
  expect(result.resultData.extras.steps).toMatchObject([
    { type: 'reload', status: 'failed' },
    { type: 'use', status: 'failed', steps: [{ status: 'failed' }, { status: 'skipped' }] },
    { type: 'back', status: 'skipped' },
  ]);
  expect(decidingStep(result).place).toEqual({ phase: 'steps', path: [1, 0] });
});

test.each([
  [['queued', 'queued'], 'queued'],
  [['failed', 'queued'], 'running'],
  [['passed', 'cancelled'], 'cancelled'],
  [['failed', 'broken', 'passed'], 'broken'],
  [['passed'], 'passed'],
])('a batch of %j is %s', (statuses, status) => {
  expect(batchStatus(statuses)).toBe(status);
});

test('JUnit counts a cancelled run as an error, and tells rows apart', () => {
  const xml = junitReport([
    { ...failedRun(), file: 'a.test.yaml', row: 1 },
    {
      ...queuedResult('2', { name: 'A test', steps }, 'chromium'),
      status: 'cancelled',
      file: 'a.test.yaml',
      row: 2,
    },
  ]);
  expect(xml).toContain(
    '<testsuite name="a.test.yaml" tests="2" failures="1" errors="1" time="1.500"',
  );
  expect(xml).toContain(
    '<failure message="expected 1" type="failed">step 2.1: Click\nexpected 1\ngot 2</failure>',
  );
  expect(xml).toContain('name="A test (row 2)"');
});

test("JUnit keeps a user's text as text", () => {
  const xml = junitReport([failedRun('"><script>\n&', ']]></failure>\u001B\uD800')]);
  expect(xml).toContain('name="&#34;&#62;&#60;script&#62;&#10;&#38;"');
  expect(xml).toContain(']]&#62;&#60;/failure&#62;\uFFFD\uFFFD</failure>');
});

test('writes console records with their count, step and source', () => {
  const entries = [
    { level: 'error', text: 'Refused', count: 3, atMs: 0, source: 'https://app/:1' },
    {
      level: 'warning',
      text: 'Old\nERROR: no',
      count: 1,
      atMs: 0,
      step: { phase: 'steps', path: [3] },
    },
  ];
  expect(consoleText({ entries, dropped: 2 })).toBe(
    'ERROR ×3: Refused\n    at https://app/:1\nWARNING [step 4]: Old\n    ERROR: no\n… and 2 more that were not kept\n',
  );
});

test('a workbook says what a step was healed with, and the tokens that it took', async () => {
  const result = failedRun();
  const ai = { reason: 'The same button', tokens: { input: 350, output: 26 } };
  const [before, after] = ['Save', 'Keep'].map((name) => ({ description: name, target: name }));
  const heals = [{ field: 'target', before, after, ai }];
  applyEvent(result, change([0], { healedWith: 'button "Keep"', heals }));
  const [, { data }] = await readExcel(Buffer.from(await excelReport([result])));
  expect(data.slice(0, 3).map((row) => row.slice(-2))).toEqual([
    ['Healed with', 'Tokens'],
    ['button "Keep"', 376],
    [null, null],
  ]);
});

test('every format shows a warning, as text', async () => {
  const result = queuedResult('1', { name: 'A test', steps }, 'chromium');
  const message = '=<b>|[[ATTACHMENT|x]]';
  applyEvent(result, { type: 'warning', warning: { kind: 'exception', message, step: 'Reload' } });
  applyEvent(result, { type: 'run-finished', status: 'passed' });
  expect(junitReport([result])).toContain(
    '<system-err>Warning: =&#60;b&#62;|[ [ATTACHMENT|x]] (during: Reload)</system-err>',
  );
  expect(markdownReport([result])).toContain('` =<b>\\|[[ATTACHMENT\\|x]] (during: Reload) `');
  expect(await htmlReport([result], async () => new Uint8Array())).toMatch(
    /1 warning[^]*Warning: =&lt;b&gt;/,
  );
  const sheets = await readExcel(Buffer.from(await excelReport([result])));
  expect(sheets[2].data[1]).toEqual(['A test', 'exception', message, 'Reload']);
});

test('JUnit also tells what failed after a step that the run went on from', () => {
  const result = failedRun();
  applyEvent(result, change([2], { title: 'Go back', status: 'failed', error: 'No page' }));
  expect(junitReport([result])).toContain('got 2\n\nstep 3: Go back\nNo page</failure>');
});

test('a very large report keeps the steps that need a look, with their numbers', () => {
  const step = (status, more = {}) => ({
    type: 'click',
    key: '',
    title: status,
    status,
    durationMs: 1,
    ...more,
  });
  const done = [
    step('passed'),
    step('failed', { steps: [step('passed'), step('failed')] }),
    step('skipped'),
  ];
  const result = {
    id: '',
    name: 'A',
    status: 'failed',
    engine: '',
    resultData: { extras: { steps: done } },
    artifacts: [],
  };
  const brief = withNotableSteps(result);
  expect(placedSteps(brief).map(({ place }) => describePlace(place))).toEqual([
    'step 2',
    'step 2.2',
  ]);
  expect(decidingStep(brief)?.place).toEqual(decidingStep(result)?.place);
});

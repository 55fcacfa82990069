import { expect, test } from 'vitest';
import { judgeRun } from './verdict.ts';

const passed = { status: 'passed', durationMs: 1 };
const failed = { status: 'failed', durationMs: 1, error: 'not found' };
const skipped = { status: 'skipped', durationMs: 0 };
const unsupported = { ...skipped, unsupported: true, error: 'no SIM card' };
const click = { type: 'click' };

test.each([
  ['all passed', [click, click], [passed, passed], 'passed'],
  ['a failure', [click, click], [failed, skipped], 'failed'],
  ['an allowed failure', [{ ...click, allowFail: true }, click], [failed, passed], 'passed'],
  ['a disabled step', [{ ...click, disabled: true }, click], [skipped, passed], 'passed'],
  ['too few steps', [click, click], [passed], 'broken'],
  ['no steps', [click], undefined, 'broken'],
  ['a skip with no reason', [click, click], [passed, skipped], 'broken'],
  ["a step that it can't do", [click, click], [unsupported, passed], 'broken'],
  ['a failure after such a step', [click, click], [unsupported, failed], 'broken'],
  ['such a step, allowed', [{ ...click, allowFail: true }, click], [unsupported, passed], 'passed'],
  ['only such a step', [{ ...click, allowFail: true }], [unsupported], 'broken'],
  [
    'no step that ran',
    [
      { ...click, name: 'a', disabled: true },
      { ...click, onlyIf: 'a' },
    ],
    [skipped, skipped],
    'broken',
  ],
  ['a recording with no clip', [{ type: 'recordAudio' }], [{ ...passed, clipId: 'x' }], 'broken'],
  [
    'a condition that failed',
    [
      { ...click, name: 'a', allowFail: true },
      { ...click, onlyIf: 'a' },
    ],
    [failed, skipped],
    'passed',
  ],
  [
    'a skip though its condition passed',
    [
      { ...click, name: 'a' },
      { ...click, onlyIf: 'a' },
    ],
    [passed, skipped],
    'broken',
  ],
])('a run with %s', (_what, outline, steps, status) => {
  expect(judgeRun(outline, { steps }, new Map()).status).toBe(status);
});

test('a run that was cut short is broken, whatever its steps say', () => {
  const result = { steps: [passed], error: 'Out of time' };
  expect(judgeRun([click], result, new Map())).toMatchObject({ status: 'broken', result });
});

import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Driver } from './driver/driver.ts';
import { StepDeadline } from './step-deadline.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function hanging(timeoutMs: number) {
  const deadline = new StepDeadline({} as Driver, timeoutMs);
  deadline.oversee(() => new Promise(() => {}), []).catch(() => {});
  return deadline.signal;
}

test.for([
  [30_000, 35_000],
  [800, 10_000],
])('with a timeout of %i ms, a page counts as hung after %i ms', ([timeoutMs, limitMs]) => {
  const signal = hanging(timeoutMs!);
  vi.advanceTimersByTime(limitMs! - 1);
  expect(signal.aborted).toBe(false);
  vi.advanceTimersByTime(1);
  expect(signal.reason.message).toBe(`The page didn't respond within ${limitMs} ms`);
});

test('a stall of this process is not held against the page', async () => {
  const signal = hanging(10_000);
  // However long a stall is, the timers that it made late each fire once.
  vi.runOnlyPendingTimers();
  expect(signal.aborted).toBe(false);
  await vi.runAllTimersAsync();
  expect(signal.aborted).toBe(true);
});

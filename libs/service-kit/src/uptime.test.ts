import { expect, onTestFinished, test, vi } from 'vitest';
import { Uptime } from './uptime.ts';

test('uptime starts again after a stall, and after a round that fails', async () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const uptime = new Uptime(1000);
  const after = (ms: number) => (vi.advanceTimersByTime(ms), uptime.measure());

  expect([after(0), after(900), after(900), after(1100), after(500)]).toEqual([
    0, 900, 1800, 0, 500,
  ]);
  await expect(uptime.watch(Promise.reject(new Error('Away')))).rejects.toThrow('Away');
  expect([after(100), after(100)]).toEqual([0, 100]);
});

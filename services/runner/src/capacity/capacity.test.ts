import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { hourOfWeek, weeklyHoursSchema } from './hours.ts';
import { measureMachine } from './machine.ts';
import { slotsFor, slotsUnder } from './slots.ts';

test.each([
  [{ 'cpu.max': '50000 100000\n' }, 0.5],
  [{ 'cpu/cpu.cfs_quota_us': '25000\n', 'cpu/cpu.cfs_period_us': '100000\n' }, 0.25],
  [{ 'cpu.max': 'max 100000\n' }, availableParallelism()],
  [{ 'cpu/cpu.cfs_quota_us': '-1\n', 'cpu/cpu.cfs_period_us': '100000\n' }, availableParallelism()],
  [{}, availableParallelism()],
])('a cgroup with %j has %d cores', (files, cores) => {
  const folder = mkdtempSync(join(tmpdir(), 'cgroup-'));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  expect(measureMachine(folder).cores).toBe(cores);
  rmSync(folder, { recursive: true });
});

test('slots follow the scarcer of cores and memory', () => {
  expect(slotsFor({ cores: 8, memoryBytes: 32e9 })).toBe(16);
  expect(slotsFor({ cores: 8, memoryBytes: 2e9 })).toBe(3);
  expect(slotsFor({ cores: 0.25, memoryBytes: 4e8 })).toBe(1);
});

test('slots shrink on a busy machine, but never below what is held, nor to none', () => {
  const machine = { cores: 8, memoryBytes: 32e9 };
  expect(slotsUnder({ cpu: 0, memory: 0.1 }, machine, 3)).toBe(16);
  expect(slotsUnder({ cpu: 0.75, memory: 0.1 }, machine, 0)).toBe(4);
  expect(slotsUnder({ cpu: 0, memory: 0.97 }, machine, 1)).toBe(3);
  expect(slotsUnder({ cpu: 1, memory: 0.1 }, machine, 5)).toBe(5);
  expect(slotsUnder({ cpu: 1, memory: 1 }, machine, 0)).toBe(1);
});

// 2029-01-01 is a Monday.
test.each([
  ['always', '01T00:00', true],
  ['nights', '01T05:59', true],
  ['nights', '01T06:00', false],
  ['nights', '03T22:00', true],
  ['business', '05T17:30', true],
  ['business', '06T12:00', false],
  ['Fri-Mon 18:00-08:00', '02T07:00', true],
  ['Fri-Mon 18:00-08:00', '02T19:00', false],
  ['mon 9-10, sun 0-24', '07T23:59', true],
])('%s at %s: %s', (hours, time, isWithin) => {
  expect(weeklyHoursSchema.parse(hours).has(hourOfWeek(new Date(`2029-01-${time}`)))).toBe(
    isWithin,
  );
});

test.each(['', 'weekends', '9-25', 'mon 9:30-10', 'constructor'])(
  'refuses the hours %j',
  (hours) => {
    expect(() => weeklyHoursSchema.parse(hours)).toThrow('whole hours');
  },
);

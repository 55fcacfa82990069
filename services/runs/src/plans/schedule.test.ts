import { expect, test } from 'vitest';
import { nextTimes, scheduleSchema } from './schedule.ts';

const night = { cron: '30 2 * * *', timezone: 'Europe/Berlin' };
const after = (time: string, count = 1) =>
  nextTimes(night, count, new Date(time)).map((date) => date.toISOString());

test('a time that the clocks skip still comes on that day', () => {
  expect(after('2027-03-27T12:00Z', 2)).toEqual([
    expect.stringMatching(/^2027-03-28T01:/),
    '2027-03-29T00:30:00.000Z',
  ]);
});

test('a time that the clocks repeat comes once', () => {
  expect(after('2027-10-30T12:00Z')).toEqual(['2027-10-31T00:30:00.000Z']);
  for (const now of ['2027-10-31T00:30:01Z', '2027-10-31T01:10Z'])
    expect(after(now)).toEqual(['2027-11-01T01:30:00.000Z']);
});

test.each([
  [{ cron: '* * * * * *' }, 'five fields'],
  [{ cron: '2030-01-01T00:00:00' }, 'five fields'],
  [{ cron: '61 * * * *' }, 'minute'],
  [{ cron: '0 0 30 2 *' }, 'matches no date'],
  [{ cron: '@reboot' }, 'reboot'],
  [{ cron: '@daily', timezone: 'Mars/Olympus' }, 'not a time zone'],
])('%j is refused', (schedule, cause) => {
  expect(scheduleSchema.safeParse(schedule).error?.issues[0].message).toContain(cause);
});

test('a nickname is taken, in UTC by default', () => {
  expect(scheduleSchema.parse({ cron: '@daily' }).timezone).toBe('UTC');
});

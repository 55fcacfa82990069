import { z } from 'zod';

const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const hoursInWeek = 7 * 24;
const presets: Record<string, string> = {
  always: '0-24',
  nights: '22-6',
  business: 'mon-fri 9-18',
};
const span = new RegExp(
  String.raw`^(?:(${days.join('|')})(?:-(${days.join('|')}))? +)?([01]?\d|2[0-3])(?::00)?-([01]?\d|2[0-4])(?::00)?$`,
);

const count = (length: number, from: number): number[] =>
  Array.from({ length }, (_unused, index) => from + index);

function hoursIn(text: string): number[] | undefined {
  const [, firstDay = 'mon', lastDay, from, to] = span.exec(text) ?? [];
  if (from === undefined) return undefined;
  const first = days.indexOf(firstDay);
  const dayCount = /^\d/.test(text) ? 7 : ((days.indexOf(lastDay ?? firstDay) - first + 7) % 7) + 1;
  // An end before the start is on the next day.
  const length = (Number(to) - Number(from) + 24) % 24 || 24;
  return count(dayCount, first).flatMap((day) =>
    count(length, day * 24 + Number(from)).map((hour) => hour % hoursInWeek),
  );
}

/** Reads `nights`, `business` or spans such as `mon-fri 18-8, sat-sun 0-24` as hours from Monday 00:00. */
export const weeklyHoursSchema = z.string().transform((text, context) => {
  const lowered = text.trim().toLowerCase();
  const spans = (Object.hasOwn(presets, lowered) ? (presets[lowered] ?? '') : lowered)
    .split(',')
    .map((part) => hoursIn(part.trim()));
  if (spans.includes(undefined))
    context.addIssue(
      'hours are always, nights, business, or whole hours such as "mon-fri 18-8, sat-sun 0-24"',
    );
  return new Set(spans.flatMap((hours) => hours ?? []));
});

/** In the machine's own time zone. */
export function hourOfWeek(time: Date): number {
  return ((time.getDay() + 6) % 7) * 24 + time.getHours();
}

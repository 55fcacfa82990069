import { dayMs } from '@matinee/basics';
import { hashText } from './keys.ts';

/** Everything that generated values depend on. The same seed gives the same random ones. */
export interface Generation {
  seed: string;
  now: Date;
  /** Whose calendar says which day it is. */
  timezone?: string;
}

const firstNames = [
  'Ada',
  'Bruno',
  'Chen',
  'Dara',
  'Elif',
  'Femi',
  'Greta',
  'Hugo',
  'Ines',
  'Jonas',
  'Kira',
  'Luca',
  'Mina',
  'Noor',
  'Omar',
  'Priya',
];
const lastNames = [
  'Alvarez',
  'Berg',
  'Costa',
  'Dubois',
  'Eze',
  'Fischer',
  'Garcia',
  'Haddad',
  'Ito',
  'Jensen',
  'Kowalski',
  'Lopez',
  'Moreau',
  'Novak',
  'Okafor',
  'Patel',
];
const digits = '0123456789';
const letters = 'abcdefghijklmnopqrstuvwxyz';
const hex = '0123456789abcdef';

class SeededRandom {
  private rolls = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    // The roll goes first, so that it is mixed into every bit of the hash.
    return Math.floor((hashText(`${this.rolls++}:${this.seed}:${this.rolls}`) / 2 ** 32) * limit);
  }

  pick(choices: ArrayLike<string>, count = 1): string {
    return Array.from({ length: count }, () => choices[this.below(choices.length)]).join('');
  }
}

const isoDay = (time: number): string => new Date(time).toISOString().slice(0, 10);

const randomValues: Record<string, (random: SeededRandom) => string> = {
  email: (random) =>
    `${random.pick(firstNames).toLowerCase()}.${random.pick(letters + digits, 10)}@example.com`,
  phone: (random) => `${200 + random.below(800)}555${random.pick(digits, 4)}`,
  name: (random) => `${random.pick(firstNames)} ${random.pick(lastNames)}`,
  firstName: (random) => random.pick(firstNames),
  lastName: (random) => random.pick(lastNames),
  idNumber: (random) => `${1 + random.below(9)}${random.pick(digits, 11)}`,
  number: (random) => String(100_000 + random.below(900_000)),
  word: (random) => random.pick(letters, 10),
  uuid: (random) =>
    `${random.pick(hex, 8)}-${random.pick(hex, 4)}-4${random.pick(hex, 3)}-${random.pick('89ab')}${random.pick(hex, 3)}-${random.pick(hex, 12)}`,
  date: (random) => isoDay(random.below(30 * 365) * dayMs),
};

/** Days are counted on the calendar, as one can have 23 or 25 hours. */
function dayIn({ now, timezone: timeZone = 'UTC' }: Generation, days: number): string {
  const parts = new Intl.DateTimeFormat('en', { timeZone }).formatToParts(now);
  const part = (wanted: string): number => Number(parts.find(({ type }) => type === wanted)?.value);
  return isoDay(Date.UTC(part('year'), part('month') - 1, part('day') + days));
}

const dates: Record<string, (generation: Generation, days: number) => string> = {
  today: dayIn,
  tomorrow: (generation, days) => dayIn(generation, days + 1),
  yesterday: (generation, days) => dayIn(generation, days - 1),
  now: ({ now }, days) => new Date(now.getTime() + days * dayMs).toISOString(),
  timestamp: ({ now }, days) => String(now.getTime() + days * dayMs),
};

export const generatedNames = [
  ...Object.keys(randomValues).map((kind) => `random.${kind}`),
  ...Object.keys(dates).map((kind) => `date.${kind}`),
];

/**
 * The value of `random.KIND` or `date.KIND`, if the name is one. `random.email.buyer` is a second,
 * different address, and `date.today+7` is a week ahead.
 */
export function generatedValue(name: string, generation: Generation): string | undefined {
  const [, family, kind = '', rest] = /^(random|date)\.(\w+)(\..+|[+-]\d{1,5})?$/.exec(name) ?? [];
  if (!generatedNames.includes(`${family}.${kind}`)) return undefined;
  if (family === 'random')
    return randomValues[kind]?.(new SeededRandom(`${generation.seed}:${name}`));
  return rest?.startsWith('.') ? undefined : dates[kind]?.(generation, Number(rest ?? 0));
}

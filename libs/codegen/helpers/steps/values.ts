import { createHmac, randomUUID } from 'node:crypto';
import { test } from '@playwright/test';
import { generatedValue } from '../../../steps/src/made-up-values.ts';
import { baseURL } from '../test-file.ts';

export function baseUrl(): string {
  const url = baseURL ?? test.info().project.use.baseURL;
  if (url === undefined) throw new Error('Set PLAYWRIGHT_TEST_BASE_URL');
  return url.replace(/\/$/, '');
}

export function secret(name: string): string {
  const value = process.env[`MATINEE_SECRET_${name}`];
  if (value === undefined) throw new Error(`Set MATINEE_SECRET_${name}`);
  return value;
}

/** The six-digit code that an authenticator app shows now for this Base32 key. */
export function oneTimeCode(key: string): string {
  const bits = Array.from(key.toUpperCase().replace(/[^A-Z2-7]/g, ''), (letter) =>
    'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'),
  ).join('');
  const bytes = Buffer.from((bits.match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)));
  const period = Math.floor(Date.now() / 30_000)
    .toString(16)
    .padStart(16, '0');
  const hash = createHmac('sha1', bytes).update(period, 'hex').digest();
  return String((hash.readUInt32BE(hash.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}

const generations = new WeakMap<object, { seed: string; now: Date }>();

/** What made-up values come from, which stays the same throughout a test. */
function generation(): { seed: string; now: Date } {
  const own = generations.get(test.info()) ?? { seed: randomUUID(), now: new Date() };
  generations.set(test.info(), own);
  return own;
}

/** A made-up value, such as random.email. */
export function random(name: string): string {
  return generatedValue(name, generation()) ?? '';
}

/** A date such as date.today or date.today+7, by the test's clock and in its time zone. */
export function date(
  name: string,
  { timezone, clock }: { timezone?: string; clock?: string } = {},
): string {
  const { seed, now } = generation();
  return generatedValue(name, { seed, now: new Date(clock ?? now), timezone }) ?? '';
}

/** A variable that a step sets, if that step has run. */
export function known(vars: Record<string, string>, name: string): string {
  const value = Object.hasOwn(vars, name) ? vars[name] : undefined;
  if (value === undefined) throw new Error(`The variable {{${name}}} has not been set`);
  return value;
}

export function holdsSecret(text: string): boolean {
  return Object.entries(process.env).some(
    ([name, value]) => name.startsWith('MATINEE_SECRET_') && value && text.includes(value),
  );
}

import { expect, test } from 'vitest';
import { matchPattern, testPattern } from './patterns.ts';

const long = 'a'.repeat(2000);

test('lookarounds, backreferences and groups mean what they do in JavaScript', async () => {
  expect([...(await matchPattern(/(?<=#)(\d)\1(x)?(?!\d)/, '#112 #33'))!]).toEqual([
    '33',
    '3',
    undefined,
  ]);
  expect(await testPattern(/^é$/iu, 'É')).toBe(true);
});

test('a pattern that backtracks without end is answered in linear time where it can be', async () => {
  expect(await testPattern(/(\w+)+\.png$/, `${long}.gif`)).toBe(false);
  expect(await testPattern(/(\w+)+\.png$/, `${long}/b.png`)).toBe(true);
  expect(await matchPattern(/(\w+)+\.png$/, long)).toBeNull();
});

test('any other is refused with its cause, while other patterns go on', async () => {
  const endless = /(\w+)+(?=\.png)/;
  const order: string[] = [];
  const refusals = Array.from({ length: 20 }, () =>
    testPattern(endless, long).then(
      String,
      (error: Error) => (order.push('refused'), error.message),
    ),
  );
  await testPattern(/(a+)+b/, long).then(() => order.push('other'));
  expect(new Set(await Promise.all(refusals))).toEqual(
    new Set([
      `The pattern ${endless} takes more than 2 s to match a text of 2000 characters. Simplify it`,
    ]),
  );
  expect(order[0]).toBe('other');
});

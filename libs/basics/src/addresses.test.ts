import { expect, test } from 'vitest';
import { addressContains } from './addresses.ts';

test('a part that fills a very long parameter is still only inside its value', () => {
  const url = `https://shop.test/?next=${'?a=/cart'.repeat(200_000)}`;
  expect(addressContains(url, '/cart')).toBe(false);
  expect(addressContains(`${url}#/cart`, '/cart')).toBe(true);
});

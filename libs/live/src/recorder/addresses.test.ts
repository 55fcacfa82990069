import { expect, test } from 'vitest';
import { relativeAddress, tellingPart } from './addresses.ts';

test.for([
  ['https://shop.test/cart?a=1#b', 'https://shop.test', '/cart?a=1#b'],
  ['https://shop.test/v2/cart', 'https://shop.test/v2/', '{{baseUrl}}/cart'],
  ['https://shop.test//cart', 'https://shop.test', 'https://shop.test//cart'],
  ['https://ada:pass@bank.test/pay', 'https://shop.test', 'https://bank.test/pay'],
])('%s under %s is recorded as %s', ([address, baseUrl, recorded]) => {
  expect(relativeAddress(address, baseUrl)).toBe(recorded);
});

test('a tab is known by its path without ids, unless another tab has that too', () => {
  const order = 'https://shop.test/orders/1234';
  expect(tellingPart(order, ['https://shop.test/'])).toBe('/orders/');
  expect(tellingPart(order, ['https://shop.test/orders/99'])).toBe('/orders/1234');
});

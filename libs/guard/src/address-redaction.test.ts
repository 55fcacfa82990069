import { expect, test } from 'vitest';
import { redactAddress, redactAddressesIn } from './address-redaction.ts';

test.for([
  [
    '/a?token=1&page=2&api_key=x&Password=y',
    '/a?token=REDACTED&page=2&api_key=REDACTED&Password=REDACTED',
  ],
  ['/token/abc/items', '/token/REDACTED/items'],
  ['/users/ada%40example.com', '/users/REDACTED'],
  ['/pay/4242424242424242?to=ada@example.com', '/pay/REDACTED?to=REDACTED'],
  ['/v/eyJhbGciOi.eyJzdWIiOi.c2ln', '/v/REDACTED'],
  ['/in?next=%2Fhome%3Faccess_token%3D1', '/in?next=REDACTED'],
  ['/cart;jsessionid=1', '/cart;jsessionid=REDACTED'],
  ['/orders/9f86d081884c7d659a2feaa0c55ad015?author=Ada&at=1700000000000', undefined],
])('%s', ([given, wanted = given]) => {
  expect(redactAddress(`http://shop.test${given}`)).toBe(`http://shop.test${wanted}`);
});

test('a user and a password go', () => {
  expect(redactAddress('https://ada:pw@shop.test/')).toBe('https://REDACTED@shop.test/');
});

test.for([
  [
    'GET https://a.test/x?access_token=1&page=2: 500',
    'GET https://a.test/x?access_token=REDACTED&page=2: 500',
  ],
  ['it is "/cb#id_token=1&state=2"', 'it is "/cb#id_token=REDACTED&state=2"'],
  ['wss://ada:pw@a.test/#/in?next=/b?token=1.', 'wss://REDACTED@a.test/#/in?next=REDACTED.'],
  ['url(https://a.test/index-BkD3aX9fQ2mLp0Zr7abcdE.css) http://a.test/logo@2x.png', undefined],
  ['#password[type=text] to match /token/i at /in?token={{token}}', undefined],
])('in a text: %s', ([given, wanted = given]) => {
  expect(redactAddressesIn(given)).toBe(wanted);
});

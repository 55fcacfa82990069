import { expect, test } from 'vitest';
import { Redactor } from './redactor.ts';
import { redactFields, tokensIn } from './tokens.ts';

test.for([
  ['{"access_token": "a1", "token_type": "Bearer", "id": 12345678901234567890}', 'a1'],
  ['user=ann&user%5Bpassword%5D=a1', 'a1'],
  ['--x\r\nContent-Disposition: form-data; name="api_key"\r\n\r\na1\r\n--x--', 'a1'],
  ['<meta name="csrf-token" content="a1">', 'a1'],
  ['["eyJhbGciOi.eyJzdWIiOi.c2ln"]', 'eyJhbGciOi.eyJzdWIiOi.c2ln'],
])('a credential goes from %j, and all else stays', ([body, value]) => {
  expect(redactFields(body)).toBe(body.replace(value, '[redacted]'));
});

test('only what is unlike a word is looked for elsewhere', () => {
  const body = '{"password":"Your password","token":"k3y\\/value9","next":"/a?sig=s1gnature"}';
  expect(new Set(tokensIn(body))).toEqual(new Set(['k3y/value9', 's1gnature']));
});

test('thousands of tokens are each found', () => {
  const redactor = new Redactor();
  const tokens = Array.from({ length: 5000 }, (_, index) => `same+start-${index}-${index * 7919}.`);
  for (const token of tokens) redactor.addToken(token);
  const text = tokens.map((token) => `${token} ${encodeURIComponent(token)}`).join(' ');
  expect(redactor.text(text)).toBe(Array(10_000).fill('[redacted]').join(' '));
});

test('gets through bodies and addresses made to slow it down', () => {
  const redactor = new Redactor();
  redactor.addPassword('a%a&a a\\a%a&a a\\a%a&a a\\b');
  const pieces = [
    'a',
    '"',
    '\\',
    '?',
    '?a',
    '=',
    '&',
    '#',
    'eyJ',
    'http://',
    '/',
    '%25',
    '<input ',
    'a%',
    ' ',
  ];
  for (const start of ['', '"', 'a=', 'http://a/?a='])
    for (const piece of pieces) {
      const text = start + piece.repeat(30_000);
      expect(redactFields(redactor.message(text))).not.toContain('[redacted]');
      expect(tokensIn(text)).toEqual([]);
    }
});

test.for([
  ['its body has no id: {"user":"ann.lee1","refresh_token":"Opaque12Zq"}', 'Opaque12Zq'],
  [String.raw`it is "{\"access_token\": \"Opaque12…"`, 'Opaque12'],
  ['it is "theme=midnight2; connect.sid=s%3Aq81x.Zz"', 's%3Aq81x.Zz'],
  ['{"password":"required","token":"Opaque12Zq"}', 'Opaque12Zq'],
])('a message that quotes a credential loses only that: %s', ([message, value]) => {
  expect(new Redactor().message(message)).toBe(message.replace(value, '[redacted]'));
});

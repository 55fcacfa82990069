import { describe, expect, test } from 'vitest';
import { redactCredentials } from './credentials.ts';
import { Redactor } from './redactor.ts';

const json = (text: string) => JSON.stringify(text).slice(1, -1);
const base64 = (text: string) => Buffer.from(text).toString('base64');
const html = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#x27;' };

const encodings = {
  raw: (text) => text,
  url: encodeURIComponent,
  'url, twice': (text) => encodeURIComponent(encodeURIComponent(text)),
  'url, in lower case': (text) =>
    encodeURIComponent(text).replaceAll(/%../g, (byte) => byte.toLowerCase()),
  'part of a url': encodeURI,
  form: (text) => new URLSearchParams({ a: text }).toString().slice(2),
  json,
  'json, twice': (text) => json(json(text)),
  'json in a url': (text) => encodeURIComponent(json(text)),
  'json in ascii': (text) =>
    json(text).replaceAll(
      /[^ -~]|[<&]/g,
      (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
    ),
  html: (text) => text.replaceAll(/[&<>"']/g, (character) => html[character]),
  'collapsed and in capitals': (text) => text.replaceAll(/\s+/g, ' ').toUpperCase(),
};

const longKey = Array.from({ length: 100 }, (_, line) => base64(`line ${line ** 3} of a key`)).join(
  '\n',
);

describe.each([`p@ss w/"ö"&<'x'>+%41\\\\é😀?`, 'correct-horse-battery', longKey])(
  'value %#',
  (value) => {
    const redactor = new Redactor([value]);

    test.each(Object.keys(encodings))('is hidden as %s', (name) => {
      expect(redactor.text(`a=${encodings[name](value)};`)).toBe('a=[redacted];');
    });

    test.each(['', 'u:', 'us:', 'use:'])('is hidden in base64 after %j', (user) => {
      for (const encoding of ['base64', 'base64url'] as const) {
        const header = `Basic ${Buffer.from(user + value).toString(encoding)}`;
        expect(redactor.text(header)).toMatch(/^Basic \w{0,6}\[redacted\]$/);
      }
    });

    test.each(['raw', 'url', 'json'])('can have each of its starts hidden as %s', (name) => {
      const strict = new Redactor();
      strict.addStartsOf(value);
      // A run of backslashes counts as one character, as escaping changes its length.
      const characters = value.match(/\\+|[^]/gu).slice(0, 300);
      for (let length = 5; length <= characters.length; length++) {
        const start = characters.slice(0, length).join('');
        expect(strict.text(`a=${encodings[name](start)};`)).toBe('a=[redacted];');
      }
      expect(strict.text(value.slice(0, 3))).toBe(value.slice(0, 3));
    });

    test('is hidden where a message cuts it short', () => {
      expect(redactor.text(`got "${json(value).slice(0, 13)}…"`)).toBe('got "[redacted]…"');
    });
  },
);

test('hides values that overlap, and leaves other text alone', () => {
  const redactor = new Redactor(['abcd', 'cdef', '', ' ']);
  expect(redactor.deep({ abcd: ['x abcdef y', 'ABCD abc', 1] })).toEqual({
    abcd: ['x [redacted] y', 'ABCD abc', 1],
  });
});

test('hides a value that is spread over pieces', () => {
  const pieces = ['x a', '', 'b', 'cd y ', 'abcd', ' z'];
  const hidden = ['x [redacted]', '', '', ' y ', '[redacted]', ' z'];
  expect(new Redactor(['abcd']).pieces(pieces)).toEqual(hidden);
});

test('gets through text made to slow it down', () => {
  const text = ['\\', ' ', '%25', '…'].map((piece) => `a${piece.repeat(100_000)}`).join('');
  expect(new Redactor([`a${'\\'.repeat(30)}  "b`]).text(text)).toBe(text);
});

test('hides cookies and Authorization in every shape', () => {
  const record = {
    headers: [
      { name: 'Set-Cookie', value: 'sid=1' },
      { name: 'Accept', value: '*/*' },
    ],
    sent: { authorization: 'Bearer 1' },
    cookies: [{ name: 'sid', value: '1' }],
    log: 'GET /\n  cookie: sid=1\n  accept: */*',
  };
  expect(redactCredentials(record)).toEqual({
    headers: [
      { name: 'Set-Cookie', value: '[redacted]' },
      { name: 'Accept', value: '*/*' },
    ],
    sent: { authorization: '[redacted]' },
    cookies: [{ name: 'sid', value: '[redacted]' }],
    log: 'GET /\n  cookie: [redacted]\n  accept: */*',
  });
});

test('hides a value whose keys are listed one by one', () => {
  const keys = Array.from('hun ter"2');
  const redactor = new Redactor([keys.join('')]);
  expect(redactor.text(keys.join(' '))).toBe('[redacted]');
  expect(redactor.text(JSON.stringify(keys))).toBe('["[redacted]"]');
});

test('a password that is a common word is hidden only as a word of a message', () => {
  const redactor = new Redactor();
  redactor.addPassword('admin');
  const kept = '{"admin": true} /admin/users #admin administrator';
  expect(redactor.message(`Wrong: admin. ${kept}`)).toBe(`Wrong: [redacted]. ${kept}`);
  expect(redactor.text('admin')).toBe('admin');
});

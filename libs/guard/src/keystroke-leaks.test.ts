import { expect, test } from 'vitest';
import { KeystrokeLeaks } from './keystroke-leaks.ts';

const secret = 'Tr0ub4dor&3';

function hidden(texts: string[], isTyping: boolean): string[] {
  const echoes = new KeystrokeLeaks();
  echoes.expect([secret]);
  for (const text of texts) echoes.hear('a line', text, isTyping);
  return [...new Set(texts.map((text) => echoes.hide(text)))];
}

test.for<[string, (key: string) => string, boolean]>([
  ['[redacted]', (key) => key, false],
  ['Pressed [redacted] just now', (key) => `Pressed ${key} just now`, false],
  ['/k?code=[redacted]', (key) => `/k?code=${key.codePointAt(0)}`, false],
  ['in another form: [redacted]==', (key) => `in another form: ${btoa(key)}`, true],
])('a series of keys becomes %s', ([wanted, say, isTyping]) => {
  expect(hidden(Array.from(secret, say), isTyping)).toEqual([wanted]);
});

test('what a page says for other reasons stays', () => {
  const texts = Array.from({ length: 10 }, (_, index) => `/items/${index}`);
  expect(hidden(texts, false)).toEqual(texts);
  expect(hidden(['Caps Lock is on', 'Too short'], true)).toEqual(['Caps Lock is on', 'Too short']);
});

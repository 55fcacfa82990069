import { expect, test } from 'vitest';
import { tookKeys } from './typed-code.ts';

test.each([
  ['', 'f(a)', 'f(a)'],
  ['f()', 'a', 'f(a)'],
  ['f(a)', ')', 'f(a)'],
  ['old text', 'new', 'new'],
  ['if (a) {\n  \n}', 'go();', 'if (a) {\n  go();\n}'],
  ['far above', 'end', 'scrolled to the end'],
])('%j took %j if it draws %j', (before, keys, after) =>
  expect(tookKeys(before, keys, after)).toBe(true),
);

test.each([
  ['', 'f(', 'f()'],
  ['x = f()', 'g(', 'x = f()g()'],
  ['f()', '(', 'f(())'],
  ['', '<b>', '<b></b>'],
  ['', 'say "hi', 'say "hi"'],
  ['locked', 'a', 'locked'],
  ['', 'con.', 'console.'],
])("%j didn't take %j if it draws %j", (before, keys, after) =>
  expect(tookKeys(before, keys, after)).toBe(false),
);

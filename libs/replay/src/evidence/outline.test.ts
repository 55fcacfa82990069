import { expect, test } from 'vitest';
import { outlineOf } from './outline.ts';

test('an outline has the kinds of fields, and no value or key that may be data', () => {
  const reply = {
    token: 'secret',
    items: [{ name: null }, { name: 'Ada' }],
    tags: [],
    byUser: { 'ada@example.com': 1 },
  };
  expect(outlineOf(JSON.stringify(reply)).fields).toEqual({
    '': 'object',
    token: 'text',
    items: 'list',
    'items[]': 'object',
    'items[].name': 'text',
    tags: 'empty list',
    byUser: 'object',
  });
  expect(outlineOf('{"items": [').fields).toEqual({ '': 'broken JSON' });
});

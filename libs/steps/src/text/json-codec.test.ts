import { expect, test } from 'vitest';
import { z } from 'zod';
import { anyList, jsonCodec, outlineOf } from './json-codec.ts';

const codec = jsonCodec('order', z.object({ id: z.string(), count: z.int().default(1) }));

test('a document reads back as it was written', () => {
  const text = '{"later":{"z":1,"a":2},"id":"a\\u0000b"}';
  expect(codec.encode(codec.decode(text))).toBe(text);
});

test('a damaged document is named with its fault, and never quoted', () => {
  expect(() => codec.decode('{"id":7}')).toThrow(/^A stored order is damaged: id: .*string/);
  expect(() => codec.decode('{"id":secret')).toThrow(/^A stored order is damaged: it is not JSON$/);
});

test('an outline checks only the fields that it names', () => {
  const outline = jsonCodec(
    'test',
    outlineOf<{ name: string; steps: object[] }>({ steps: anyList }),
  );
  expect(outline.decode('{"steps":[{"type":"unknown"}]}')).toEqual({
    steps: [{ type: 'unknown' }],
  });
  for (const text of ['{"steps":{}}', '{}', 'null'])
    expect(() => outline.decode(text)).toThrow('damaged');
});

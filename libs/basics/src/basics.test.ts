import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { counted, orAfter, pagesOf } from './index.ts';

test('a time limit still ends after the garbage has been collected', async () => {
  setFlagsFromString('--expose-gc');
  const collect = runInNewContext('gc');
  const signal = orAfter(300, new AbortController().signal);
  await setImmediate();
  collect();
  await expect.poll(() => signal.aborted).toBe(true);
});

test('counts things', () => {
  expect([counted(0, 'test'), counted(1, 'test'), counted(1200, 'match', 'matches')]).toEqual([
    '0 tests',
    '1 test',
    '1,200 matches',
  ]);
});

test('reads each page with the cursor of the one before', async () => {
  const seen = [];
  const pages = pagesOf(async (cursor) => ({ cursor, nextCursor: cursor ? null : 'second' }));
  for await (const { cursor } of pages) seen.push(cursor);
  expect(seen).toEqual([undefined, 'second']);
});

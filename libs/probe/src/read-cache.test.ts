import { expect, test } from 'vitest';
import { cachedPerRead, withReadCache } from './read-cache.ts';

/** A node whose value is another each time that it is computed, so a kept value shows. */
function counter() {
  const node = { reads: 0 };
  const read = cachedPerRead((each: any) => ++each.reads);
  return () => read(node);
}

test('a value is computed once in a call and the calls within it, and again in the next', () => {
  const next = counter();
  const thrice = withReadCache(() => [next(), withReadCache(next)(), next()]);
  expect([...thrice(), ...thrice()]).toEqual([1, 1, 1, 2, 2, 2]);
});

test('nodes and functions share no values', () => {
  const [name, size] = ['name', 'size'].map((key) => cachedPerRead((node: any) => node[key]));
  const nodes = [
    { name: 'a', size: 1 },
    { name: 'b', size: 2 },
  ];
  const read = withReadCache(() => nodes.flatMap((node) => [name(node), size(node)]));
  expect(read()).toEqual(['a', 1, 'b', 2]);
});

test('nothing is kept outside a call, even after one that threw', () => {
  const next = counter();
  const fail = withReadCache(() => {
    throw new Error(`Read ${next()}`);
  });
  expect(fail).toThrow('Read 1');
  expect([next(), next(), withReadCache(next)()]).toEqual([2, 3, 4]);
});

test('nothing is kept over an await, during which the page can change', async () => {
  const next = counter();
  const read = withReadCache(async () => [next(), await Promise.resolve(next()), next(), next()]);
  expect(await read()).toEqual([1, 1, 2, 3]);
});

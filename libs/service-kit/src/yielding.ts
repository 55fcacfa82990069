import { setImmediate as nextTurn } from 'node:timers/promises';

const turnMs = 10;
const sliceBytes = 2 ** 18;

/** For a long loop: lets other requests be served between its items. */
export async function* inTurns<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let began = performance.now();
  for (const item of items) {
    if (performance.now() - began > turnMs) {
      await nextTurn();
      began = performance.now();
    }
    yield item;
  }
}

/** Splits a list into runs whose sizes add up to at most `limit`. A larger item is alone in its run. */
export function* chunksOf<Item>(
  items: Iterable<Item>,
  limit: number,
  sizeOf: (item: Item) => number = () => 1,
): Generator<Item[]> {
  let chunk: Item[] = [];
  let total = 0;
  for (const item of items) {
    const size = sizeOf(item);
    if (chunk.length > 0 && total + size > limit) {
      yield chunk;
      [chunk, total] = [[], 0];
    }
    chunk.push(item);
    total += size;
  }
  if (chunk.length > 0) yield chunk;
}

export function* slicesOf(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += sliceBytes) yield bytes.subarray(at, at + sliceBytes);
}

// What a comparison leaves out: rectangles, and the paint over masked elements.
import { runsOf } from './clusters.ts';
import { fill, maskColour, maskWord, type Pixels, type Rectangle, wordsOf } from './pixels.ts';

const paint = Buffer.from(maskColour);

export const hasPaint = (cells: Uint8Array | Uint32Array): boolean =>
  Buffer.from(cells.buffer, cells.byteOffset, cells.byteLength).includes(paint);

/**
 * The new image, with the old one's pixels wherever it is masked.
 *
 * A masked element may change in width, but not spread over other rows, where it would hide what
 * changed. Once it is no longer masked, its old paint is a change.
 */
export function withoutMasked(
  before: Pixels,
  after: Pixels,
  masks: Rectangle[],
  areMasksNew: boolean,
): Pixels {
  if (masks.length === 0 && !hasPaint(after.data)) return after;
  const { width } = before;
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const ignored = new Uint8Array(now.length);
  for (const mask of masks) fill(ignored, before, mask, 1);
  for (let start = 0; start < now.length; start += width) {
    if (!hasPaint(now.subarray(start, start + width))) continue;
    if (!hasPaint(old.subarray(start, start + width)) && !areMasksNew) continue;
    for (let at = start; at < start + width; at++)
      if (old[at] === maskWord || now[at] === maskWord) ignored[at] = 1;
  }
  const kept = now.slice();
  for (const { start, end } of runsOf(ignored, width)) kept.set(old.subarray(start, end), start);
  return { ...after, data: new Uint8Array(kept.buffer) };
}

// Which pixels have changed in a way that a person would call a change. The fainter a difference
// is, the more touching pixels it takes, since renderers vary in single pixels and along edges.
import pixelmatch from 'pixelmatch';
import { forEachCluster } from './clusters.ts';
import { fill, maskWord, type Pixels, type Rectangle, wordsOf } from './pixels.ts';

/** `distance` is pixelmatch's, where black to white is 1. `levels` are of a channel, up to 255. */
const stark = { distance: 0.15 };
const clear = { distance: 0.04, pixels: 6, flag: 2 };
const faint = { levels: 3, pixels: 32, flag: 4 };
/** Smoothing an edge differently moves a pixel by less than half of its range. */
const beyondSmoothing = 128;
/** How far pixelmatch looks around a pixel to recognise a smoothed edge. */
const reach = 2;

/** Runs of rows that differ, with the rows around them. Most of a page is usually untouched. */
function* bandsOf(before: Pixels, after: Pixels): Generator<[top: number, bottom: number]> {
  const { width, height } = before;
  const rowOf = ({ data }: Pixels, row: number): Uint8Array =>
    data.subarray(row * width * 4, (row + 1) * width * 4);
  let band: [number, number] | undefined;
  for (let row = 0; row < height; row++) {
    if (Buffer.compare(rowOf(before, row), rowOf(after, row)) === 0) continue;
    if (band && row - reach > band[1]) {
      yield band;
      band = undefined;
    }
    band = [band?.[0] ?? Math.max(0, row - reach), Math.min(height, row + reach + 1)];
  }
  if (band) yield band;
}

/** A masked element may change in width. Once it is no longer masked, its old paint is a change. */
function ignorePaintedMasks(before: Pixels, after: Pixels, ignored: Uint8Array): void {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const { width } = before;
  for (let start = 0; start < now.length; start += width) {
    if (!now.subarray(start, start + width).includes(maskWord)) continue;
    for (let at = start; at < start + width; at++)
      if (old[at] === maskWord || now[at] === maskWord) ignored[at] = 1;
  }
}

function largestShift(old: Uint8Array, now: Uint8Array, at: number): number {
  let largest = 0;
  for (let byte = at * 4; byte < at * 4 + 4; byte++)
    largest = Math.max(largest, Math.abs((now[byte] ?? 0) - (old[byte] ?? 0)));
  return largest;
}

function changesInBand(
  before: Pixels,
  after: Pixels,
  ignored: Uint8Array,
  flags: Uint8Array,
): void {
  const { width, height } = before;
  ignorePaintedMasks(before, after, ignored);
  const marked = new Uint8Array(before.data.length);
  pixelmatch(before.data, after.data, marked, width, height, {
    threshold: clear.distance,
    diffMask: true,
    ignoreMask: ignored,
  });

  const [old, now] = [wordsOf(before), wordsOf(after)];
  const shiftAt = (at: number): number => (now[at] ?? 0) - (old[at] ?? 0);
  for (let at = 0; at < flags.length; at++) {
    if (old[at] === now[at] || ignored[at] === 1) continue;
    const levels = largestShift(before.data, after.data, at);
    if (marked[at * 4 + 3] !== 0 || levels > beyondSmoothing) flags[at] = clear.flag;
    // A new colour shifts neighbours alike, and noise doesn't.
    const shift = shiftAt(at);
    if (levels >= faint.levels && (shift === shiftAt(at + 1) || shift === shiftAt(at + width)))
      flags[at] = (flags[at] ?? 0) | faint.flag;
  }

  const isStark = (at: number): boolean => {
    const pixelOf = ({ data }: Pixels): Uint8Array => data.subarray(at * 4, at * 4 + 4);
    const options = { threshold: stark.distance, includeAA: true };
    return pixelmatch(pixelOf(before), pixelOf(after), undefined, 1, 1, options) > 0;
  };
  const keep = (members: Uint32Array): void => {
    for (const at of members) flags[at] = (flags[at] ?? 0) | 1;
  };
  forEachCluster(flags, before, clear.flag, (members) => {
    if (members.length >= clear.pixels || members.some(isStark)) keep(members);
  });
  forEachCluster(flags, before, faint.flag, (members) => {
    if (members.length >= faint.pixels) keep(members);
  });
}

/** A byte for each pixel of two images of one size: 1 where it has changed. */
export function changedPixels(before: Pixels, after: Pixels, masks: Rectangle[]): Uint8Array {
  const { width, height } = before;
  const changed = new Uint8Array(width * height);
  const ignored = new Uint8Array(width * height);
  for (const mask of masks) fill(ignored, before, mask, 1);
  for (const [top, bottom] of bandsOf(before, after)) {
    const [start, end] = [top * width, bottom * width];
    const cut = ({ data }: Pixels): Pixels => ({
      data: data.subarray(start * 4, end * 4),
      width,
      height: bottom - top,
    });
    changesInBand(
      cut(before),
      cut(after),
      ignored.subarray(start, end),
      changed.subarray(start, end),
    );
  }
  return changed;
}

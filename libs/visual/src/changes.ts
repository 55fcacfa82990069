// Which pixels have changed in a way that a person would call a change. The fainter a difference
// is, the more touching pixels it takes, since renderers vary in single pixels and along edges.
import pixelmatch from 'pixelmatch';
import { firstOfCluster, runsOf } from './clusters.ts';
import { fill, maskColour, maskWord, type Pixels, type Rectangle, wordsOf } from './pixels.ts';

/** `distance` is pixelmatch's, where black to white is 1. `levels` are of a channel, up to 255. */
const stark = { distance: 0.15 };
const clear = { distance: 0.04, pixels: 6 };
const faint = { levels: 3, pixels: 32 };
/** Smoothing an edge differently moves a pixel by less than this share of the contrast around it. */
const smoothing = { share: 0.5, levels: 28 };
/** How far pixelmatch looks around a pixel to recognise a smoothed edge. */
const reach = 2;
const paint = Buffer.from(maskColour);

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

export const hasPaint = (cells: Uint8Array | Uint32Array): boolean =>
  Buffer.from(cells.buffer, cells.byteOffset, cells.byteLength).includes(paint);

/**
 * A masked element may change in width, but not spread over other rows, where it would hide what
 * changed. Once it is no longer masked, its old paint is a change.
 */
function ignorePaintedMasks(
  before: Pixels,
  after: Pixels,
  ignored: Uint8Array,
  areMasksNew: boolean,
): void {
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const { width } = before;
  for (let start = 0; start < now.length; start += width) {
    if (!hasPaint(now.subarray(start, start + width))) continue;
    if (!hasPaint(old.subarray(start, start + width)) && !areMasksNew) continue;
    for (let at = start; at < start + width; at++)
      if (old[at] === maskWord || now[at] === maskWord) ignored[at] = 1;
  }
}

function largestShift(old: number, now: number): number {
  return Math.max(
    Math.abs((old & 255) - (now & 255)),
    Math.abs(((old >>> 8) & 255) - ((now >>> 8) & 255)),
    Math.abs(((old >>> 16) & 255) - ((now >>> 16) & 255)),
    Math.abs((old >>> 24) - (now >>> 24)),
  );
}

/**
 * Marks what needs no close look: a pixel that has flipped, and an area that has shifted evenly, as
 * with a new colour and never with noise. Gives the pixels that are settled, one way or the other.
 */
function markPlainChanges(
  before: Pixels,
  after: Pixels,
  ignored: Uint8Array,
  changed: Uint8Array,
): Uint8Array {
  const { width } = before;
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const settled = new Uint8Array(changed.length).fill(1);
  const even = new Uint8Array(changed.length);
  const shiftAt = (at: number): number =>
    at < old.length ? ((now[at] ?? 0) - (old[at] ?? 0)) | 0 : 0;
  for (let at = 0; at < changed.length; at++) {
    if (old[at] === now[at] || ignored[at] === 1) continue;
    const levels = largestShift(old[at] ?? 0, now[at] ?? 0);
    if (levels < faint.levels) continue;
    settled[at] = 0;
    if (levels > 255 * smoothing.share) changed[at] = 1;
    else if (shiftAt(at) === shiftAt(at + 1) || shiftAt(at) === shiftAt(at + width)) even[at] = 1;
  }
  for (const run of runsOf(even, width))
    if (firstOfCluster(run).size >= faint.pixels) changed.fill(1, run.start, run.end);
  return settled;
}

/** The soft edge of a change is part of it, which spares pixelmatch most of a page that has moved. */
function markSoftEdges(settled: Uint8Array, changed: Uint8Array, width: number): void {
  for (let at = 0; at < changed.length; at++) {
    if (settled[at] === 1) continue;
    const follows =
      (at % width > 0 && changed[at - 1] === 1) || (at >= width && changed[at - width] === 1);
    if (follows || changed[at] === 1) changed[at] = settled[at] = 1;
  }
}

/** To pixelmatch, all of small text is a smoothed edge. This sees a new digit in it, also a grey one. */
function markFlips(before: Pixels, after: Pixels, settled: Uint8Array, changed: Uint8Array): void {
  const { width } = before;
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  for (let at = settled.indexOf(0); at >= 0; at = settled.indexOf(0, at + 1)) {
    const [from, to] = [old[at] ?? 0, now[at] ?? 0];
    const levels = largestShift(from, to);
    if (levels < smoothing.levels) continue;
    let contrast = 0;
    for (const step of around) {
      const [oldNeighbour, newNeighbour] = [old[at + step] ?? from, now[at + step] ?? to];
      contrast = Math.max(
        contrast,
        largestShift(from, oldNeighbour),
        largestShift(to, newNeighbour),
      );
    }
    if (levels > contrast * smoothing.share) changed[at] = settled[at] = 1;
  }
}

/** Has pixelmatch judge the rest, passing over smoothed edges, and keeps the clusters that count. */
function markFineChanges(
  before: Pixels,
  after: Pixels,
  settled: Uint8Array,
  changed: Uint8Array,
): void {
  const { width, height } = before;
  const drawn = { ...before, data: new Uint8Array(before.data.length) };
  const options = { threshold: clear.distance, diffMask: true, ignoreMask: settled };
  if (pixelmatch(before.data, after.data, drawn.data, width, height, options) === 0) return;
  const words = wordsOf(drawn);
  const marked = new Uint8Array(changed.length);
  for (let at = 0; at < marked.length; at++) if (words[at] !== 0) marked[at] = 1;

  const runs = runsOf(marked, width);
  const starkly = { threshold: stark.distance, includeAA: true };
  for (const run of runs) {
    const cluster = firstOfCluster(run);
    if (cluster.size >= clear.pixels) continue;
    const [from, to] = [run.start * 4, run.end * 4];
    const [old, now] = [before.data.subarray(from, to), after.data.subarray(from, to)];
    if (pixelmatch(old, now, undefined, run.end - run.start, 1, starkly) > 0)
      cluster.size = clear.pixels;
  }
  for (const run of runs)
    if (firstOfCluster(run).size >= clear.pixels) changed.fill(1, run.start, run.end);
}

/** Finer changes depend on plain ones this many rows away, and those on rows as far as a cluster reaches. */
export const margins = { fine: 12, all: 12 + faint.pixels + 4 };

/** A soft edge can run down any distance, so each strip hands one row of its changes to the next. */
export interface Seams {
  above?: { row: number; changed: Uint8Array };
  /** Is filled in. */
  below: { row: number; changed: Uint8Array };
}

/** A byte for each pixel of two strips of one size: 1 where it has changed. Their margins are inexact. */
export function changedPixels(
  before: Pixels,
  after: Pixels,
  masks: Rectangle[],
  areMasksNew: boolean,
  { above, below }: Seams,
): Uint8Array {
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
    const [old, now] = [cut(before), cut(after)];
    const [ignoredHere, changedHere] = [ignored.subarray(start, end), changed.subarray(start, end)];
    const holds = (row: number): boolean => row >= top && row < bottom;
    ignorePaintedMasks(old, now, ignoredHere, areMasksNew);
    const settled = markPlainChanges(old, now, ignoredHere, changedHere);
    if (above && holds(above.row)) changed.set(above.changed, above.row * width);
    markSoftEdges(settled, changedHere, width);
    if (holds(below.row))
      below.changed.set(changed.subarray(below.row * width, (below.row + 1) * width));
    markFlips(old, now, settled, changedHere);
    markFineChanges(old, now, settled, changedHere);
  }
  return changed;
}

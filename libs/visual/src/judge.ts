import { createHash } from 'node:crypto';
import { changedPixels, withMargins } from './changes.ts';
import { hasPaint, withoutMasked } from './masks.ts';
import { fill, padded, type Pixels, type Rectangle, type Size, wordsOf } from './pixels.ts';
import { encode } from './png.ts';
import { type Region, Regions } from './regions.ts';
import { type Rows, stripsOf } from './strips.ts';

export interface Case {
  expected: Size;
  actual: Size;
  masks: Rectangle[];
  threshold: number;
  draw: boolean;
}

export type Side = 'expected' | 'actual';
/** Gives those of the rows that the image has. */
export type ReadRows = (side: Side, rows: Rows) => Promise<Pixels>;

export interface Judgement {
  differs: boolean;
  /** The share of pixels that changed. */
  ratio: number;
  /** The largest, from the top down. */
  regions: Rectangle[];
  /** The same for two pairs that differ in the same way, wherever on the page. */
  signature: string;
  /** A PNG. */
  picture?: Uint8Array;
}

const maxRegions = 30;
const [highlight = 0] = new Uint32Array(Uint8Array.of(230, 0, 90, 255).buffer);

/** Makes a strip of the new image faded, with each change filled in and each region outlined. */
function draw(picture: Pixels, top: number, changed: Uint8Array, regions: Region[]): Pixels {
  const words = wordsOf(picture);
  for (let at = 0; at < words.length; at++)
    words[at] =
      changed[at] === 1 ? highlight : (((words[at] ?? 0) >>> 2) & 0x3f_3f_3f) | 0xff_c0_c0_c0;
  for (const region of regions) {
    const [x, y, width, height] = [
      region.x - 5,
      region.y - top - 5,
      region.width + 10,
      region.height + 10,
    ];
    for (const side of [
      { x, y, width, height: 1 },
      { x, y: y + height - 1, width, height: 1 },
      { x, y, width: 1, height },
      { x: x + width - 1, y, width: 1, height },
    ])
      fill(words, picture, side, highlight);
  }
  return picture;
}

async function findChanges(
  size: Size,
  strips: Rows[],
  masks: Rectangle[],
  read: ReadRows,
): Promise<Buffer> {
  const { width, height } = size;
  const changed = Buffer.alloc(width * height);
  let wasUnpainted: boolean | undefined;
  async function isUnpainted(): Promise<boolean> {
    for (const rows of strips) if (hasPaint((await read('expected', rows)).data)) return false;
    return true;
  }
  for (const [top, bottom] of strips) {
    const rows = withMargins([top, bottom], height);
    const [from] = rows;
    const [before, after] = await Promise.all([read('expected', rows), read('actual', rows)]);
    if (hasPaint(before.data)) wasUnpainted = false;
    else if (hasPaint(after.data)) wasUnpainted ??= await isUnpainted();
    const moved = masks.map((mask) => ({ ...mask, y: mask.y - from }));
    const found = changedPixels(before, withoutMasked(before, after, moved, wasUnpainted ?? false));
    const own = Buffer.from(found.buffer, (top - from) * width, (bottom - top) * width);
    // Memory that is never written to costs nothing.
    if (own.includes(1)) changed.set(own, top * width);
  }
  return changed;
}

export async function judge(
  { expected, actual, masks, threshold, draw: draws }: Case,
  readRows: ReadRows,
  stripPixels?: number,
): Promise<Judgement> {
  const size = {
    width: Math.max(expected.width, actual.width),
    height: Math.max(expected.height, actual.height),
  };
  const { width } = size;
  const growth = [actual.width - expected.width, actual.height - expected.height];
  const strips = stripsOf(size, stripPixels);
  // Most images are one strip, which is decoded once.
  const whole: Partial<Record<Side, Promise<Pixels>>> = {};
  const read: ReadRows = async (side, rows) => {
    const strip =
      strips.length === 1 ? (whole[side] ??= readRows(side, rows)) : readRows(side, rows);
    return padded(await strip, { width, height: rows[1] - rows[0] });
  };

  const changed = await findChanges(size, strips, masks, read);
  const regions = new Regions(changed, size);
  const { all } = regions;
  const ratio = all.reduce((sum, { pixels }) => sum + pixels, 0) / changed.length;
  const differs = ratio > threshold || growth.some((pixels) => pixels !== 0);
  const largest = all
    .toSorted((a, b) => b.pixels - a.pixels)
    .slice(0, maxRegions)
    .toSorted((a, b) => a.y - b.y || a.x - b.x);

  const changedIn = ([top, bottom]: Rows): Buffer => changed.subarray(top * width, bottom * width);
  /** Gives the strip of the new image, if it had to be read. */
  async function hash(rows: Rows): Promise<Pixels | undefined> {
    if (!changedIn(rows).includes(1)) return undefined;
    const [before, after] = await Promise.all([read('expected', rows), read('actual', rows)]);
    regions.hash(rows, before, after);
    return after;
  }
  async function* drawn(): AsyncGenerator<Pixels> {
    for (const rows of strips)
      yield draw(
        (await hash(rows)) ?? (await read('actual', rows)),
        rows[0],
        changedIn(rows),
        largest,
      );
  }
  const picture = differs && draws ? await encode(size, drawn()) : undefined;
  if (!picture) for (const rows of strips) await hash(rows);

  const digests = all.map(({ pixels, ofOld, ofNow }) => `${pixels} ${ofOld} ${ofNow}`).toSorted();
  return {
    differs,
    ratio,
    regions: largest.map(({ x, y, width: across, height }) => ({ x, y, width: across, height })),
    signature: createHash('sha256').update([growth, digests].join()).digest('hex'),
    picture,
  };
}

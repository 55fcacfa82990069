import { createHash } from 'node:crypto';
import { changedPixels } from './changes.ts';
import { fill, padded, type Pixels, type Rectangle, wordsOf } from './pixels.ts';
import { type Region, regionsOf } from './regions.ts';

export interface Case {
  expected: Pixels;
  actual: Pixels;
  masks: Rectangle[];
  threshold: number;
  draw: boolean;
}

export interface Judgement {
  differs: boolean;
  /** The share of pixels that changed. */
  ratio: number;
  /** The largest, from the top down. */
  regions: Rectangle[];
  /** The same for two pairs that differ in the same way, wherever on the page. */
  signature: string;
  picture?: Pixels;
}

const maxRegions = 30;
const [highlight = 0] = new Uint32Array(Uint8Array.of(230, 0, 90, 255).buffer);

/** The new image, faded, with each change filled in and each region outlined. */
function draw(actual: Pixels, changed: Uint8Array, regions: Region[]): Pixels {
  const picture = { ...actual, data: new Uint8Array(actual.data.length) };
  const [from, words] = [wordsOf(actual), wordsOf(picture)];
  for (let at = 0; at < words.length; at++)
    words[at] =
      changed[at] === 1 ? highlight : (((from[at] ?? 0) >>> 2) & 0x3f_3f_3f) | 0xff_c0_c0_c0;
  for (const region of regions) {
    const [x, y, width, height] = [
      region.x - 5,
      region.y - 5,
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

export function judge({ expected, actual, masks, threshold, draw: draws }: Case): Judgement {
  const size = {
    width: Math.max(expected.width, actual.width),
    height: Math.max(expected.height, actual.height),
  };
  const growth = [actual.width - expected.width, actual.height - expected.height];
  const [before, after] = [padded(expected, size), padded(actual, size)];
  const changed = changedPixels(before, after, masks);
  const all = regionsOf(changed, before, after);
  const ratio = all.reduce((sum, { pixels }) => sum + pixels, 0) / changed.length;
  const differs = ratio > threshold || growth.some((pixels) => pixels !== 0);
  const largest = all
    .toSorted((a, b) => b.pixels - a.pixels)
    .slice(0, maxRegions)
    .toSorted((a, b) => a.y - b.y || a.x - b.x);
  const digests = all.map(({ digest }) => digest).toSorted();
  return {
    differs,
    ratio,
    regions: largest.map(({ x, y, width, height }) => ({ x, y, width, height })),
    signature: createHash('sha256').update([growth, digests].join()).digest('hex'),
    picture: differs && draws ? draw(after, changed, largest) : undefined,
  };
}

import { firstOfCluster, runsOf } from './clusters.ts';
import { type Pixels, type Rectangle, type Size, wordsOf } from './pixels.ts';
import type { Rows } from './strips.ts';

export interface Region extends Rectangle {
  /** How many of its pixels changed. */
  pixels: number;
  /** Its first pixel. */
  origin: number;
  /** Hashes that are the same wherever the same pixels changed in the same way. */
  ofOld: number;
  ofNow: number;
}

/** Changes in touching cells of this size are one region, so that a line of text is one. */
const cell = 12;

/** One round of MurmurHash3. */
function mix(hash: number, word: number): number {
  let part = Math.imul(word, 0xcc_9e_2d_51);
  part = Math.imul((part << 15) | (part >>> 17), 0x1b_87_35_93) ^ hash;
  return (Math.imul((part << 13) | (part >>> 19), 5) + 0xe6_54_6b_64) | 0;
}

/** Groups changed pixels into regions. */
export class Regions {
  private readonly across: number;
  /** For each cell, the first cell of its region. */
  private readonly owners: Uint32Array;
  private readonly byOwner = new Map<number | undefined, Region>();

  constructor(
    private readonly changed: Buffer,
    private readonly size: Size,
  ) {
    const { width, height } = size;
    this.across = Math.ceil(width / cell);
    const cells = new Uint8Array(this.across * Math.ceil(height / cell));
    this.forEachRun([0, height], (start, end) =>
      cells.fill(1, this.cellOf(start), this.cellOf(end - 1) + 1),
    );
    this.owners = new Uint32Array(cells.length);
    for (const run of runsOf(cells, this.across))
      this.owners.fill(firstOfCluster(run).start, run.start, run.end);
    this.forEachRun([0, height], (start, end) => {
      const region = this.regionAt(start);
      const right = Math.max(region.x + region.width, ((end - 1) % width) + 1);
      region.x = Math.min(region.x, start % width);
      region.width = right - region.x;
      region.height = Math.floor(start / width) - region.y + 1;
      region.pixels += end - start;
    });
  }

  /** From the top down. */
  get all(): Region[] {
    return [...this.byOwner.values()];
  }

  /** Adds a strip to the regions' hashes. Call it from the top down. */
  hash(rows: Rows, before: Pixels, after: Pixels): void {
    const [old, now] = [wordsOf(before), wordsOf(after)];
    const offset = rows[0] * this.size.width;
    this.forEachRun(rows, (start, end) => {
      const region = this.regionAt(start);
      let [ofOld, ofNow] = [mix(region.ofOld, start - region.origin), region.ofNow];
      for (let at = start - offset; at < end - offset; at++) {
        ofOld = mix(ofOld, old[at] ?? 0);
        ofNow = mix(ofNow, now[at] ?? 0);
      }
      region.ofOld = ofOld;
      region.ofNow = ofNow;
    });
  }

  private cellOf(at: number): number {
    const { width } = this.size;
    return Math.floor(at / width / cell) * this.across + Math.floor((at % width) / cell);
  }

  private regionAt(origin: number): Region {
    const owner = this.owners[this.cellOf(origin)];
    let region = this.byOwner.get(owner);
    if (!region) {
      const [x, y] = [origin % this.size.width, Math.floor(origin / this.size.width)];
      region = { x, y, width: 1, height: 1, pixels: 0, origin, ofOld: 0, ofNow: 0 };
      this.byOwner.set(owner, region);
    }
    return region;
  }

  /** A page that has moved has millions of runs, so they aren't kept. */
  private forEachRun([top, bottom]: Rows, visit: (start: number, end: number) => void): void {
    const { width } = this.size;
    const changed = this.changed.subarray(0, bottom * width);
    for (let start = changed.indexOf(1, top * width); start >= 0;) {
      const rowEnd = start - (start % width) + width;
      let end = start + 1;
      while (end < rowEnd && changed[end] === 1) end++;
      visit(start, end);
      start = changed.indexOf(1, end);
    }
  }
}

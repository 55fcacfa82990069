import { firstOfCluster, type Run, runsOf } from './clusters.ts';
import { type Pixels, type Rectangle, wordsOf } from './pixels.ts';

export interface Region extends Rectangle {
  /** How many of its pixels changed. */
  pixels: number;
  /** The same wherever the same pixels changed in the same way. */
  digest: string;
}

/** Changes in touching cells of this size are one region, so that a line of text is one. */
const cell = 12;

/** One round of MurmurHash3. */
function mix(hash: number, word: number): number {
  let part = Math.imul(word, 0xcc_9e_2d_51);
  part = Math.imul((part << 15) | (part >>> 17), 0x1b_87_35_93) ^ hash;
  return (Math.imul((part << 13) | (part >>> 19), 5) + 0xe6_54_6b_64) | 0;
}

function regionOf(runs: Run[], before: Pixels, after: Pixels): Region {
  const { width } = before;
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const origin = runs[0]?.start ?? 0;
  let [left, right, pixels, ofOld, ofNow] = [width, 0, 0, 0, 0];
  for (const { start, end } of runs) {
    left = Math.min(left, start % width);
    right = Math.max(right, (end - 1) % width);
    pixels += end - start;
    ofOld = mix(ofOld, start - origin);
    for (let at = start; at < end; at++) {
      ofOld = mix(ofOld, old[at] ?? 0);
      ofNow = mix(ofNow, now[at] ?? 0);
    }
  }
  const y = Math.floor(origin / width);
  const bottom = Math.floor((runs.at(-1)?.start ?? 0) / width);
  const digest = `${pixels} ${ofOld} ${ofNow}`;
  return { x: left, y, width: right - left + 1, height: bottom - y + 1, pixels, digest };
}

/** Groups changed pixels into regions, from the top down. */
export function regionsOf(changed: Uint8Array, before: Pixels, after: Pixels): Region[] {
  const { width, height } = before;
  const across = Math.ceil(width / cell);
  const cells = new Uint8Array(across * Math.ceil(height / cell));
  const cellOf = (at: number): number =>
    Math.floor(at / width / cell) * across + Math.floor((at % width) / cell);
  const runs = runsOf(changed, width);
  for (const { start, end } of runs) cells.fill(1, cellOf(start), cellOf(end - 1) + 1);

  const owners = new Uint32Array(cells.length);
  for (const run of runsOf(cells, across))
    owners.fill(firstOfCluster(run).start, run.start, run.end);
  const groups = new Map<number | undefined, Run[]>();
  for (const run of runs) {
    const owner = owners[cellOf(run.start)];
    if (!groups.has(owner)) groups.set(owner, []);
    groups.get(owner)?.push(run);
  }
  return Array.from(groups.values(), (members) => regionOf(members, before, after));
}

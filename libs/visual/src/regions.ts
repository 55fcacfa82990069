import { createHash } from 'node:crypto';
import { forEachCluster } from './clusters.ts';
import { type Pixels, type Rectangle, wordsOf } from './pixels.ts';

export interface Region extends Rectangle {
  /** How many of its pixels changed. */
  pixels: number;
  /** The same wherever the same pixels changed in the same way. */
  digest: string;
}

/** Changes in touching cells of this size are one region, so that a line of text is one. */
const cell = 12;

/** Groups changed pixels into regions, from the top down. */
export function regionsOf(changed: Uint8Array, before: Pixels, after: Pixels): Region[] {
  const { width, height } = before;
  const grid = { width: Math.ceil(width / cell), height: Math.ceil(height / cell) };
  const cells = new Uint8Array(grid.width * grid.height);
  const cellOf = (at: number): number =>
    Math.floor(at / width / cell) * grid.width + Math.floor((at % width) / cell);
  const forEachChange = (visit: (at: number) => void): void => {
    for (let at = changed.indexOf(1); at >= 0;) {
      visit(at);
      at = changed[at + 1] === 1 ? at + 1 : changed.indexOf(1, at + 1);
    }
  };
  forEachChange((at) => (cells[cellOf(at)] = 1));

  const owners = new Uint32Array(cells.length);
  const groups: number[][] = [];
  forEachCluster(cells, grid, 1, (members) => {
    for (const member of members) owners[member] = groups.length;
    groups.push([]);
  });
  forEachChange((at) => groups[owners[cellOf(at)] ?? 0]?.push(at));

  const [old, now] = [wordsOf(before), wordsOf(after)];
  return groups.map((members) => {
    const y = Math.floor((members[0] ?? 0) / width);
    const bottom = Math.floor((members.at(-1) ?? 0) / width);
    let [x, right] = [width, 0];
    for (const at of members) {
      x = Math.min(x, at % width);
      right = Math.max(right, at % width);
    }
    const content = new Uint32Array(members.length * 3);
    let next = 0;
    for (const at of members) {
      content[next++] = at - y * width - x;
      content[next++] = old[at] ?? 0;
      content[next++] = now[at] ?? 0;
    }
    const digest = createHash('sha256').update(content).digest('hex');
    return { x, y, width: right - x + 1, height: bottom - y + 1, pixels: members.length, digest };
  });
}

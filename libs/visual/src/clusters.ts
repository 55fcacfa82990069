import type { Size } from './pixels.ts';

/**
 * Calls `visit` with each group of touching cells that have a flag, and clears the flag. The list
 * that it is given is reused for the next group.
 */
export function forEachCluster(
  cells: Uint8Array,
  { width, height }: Size,
  flag: number,
  visit: (members: Uint32Array) => void,
): void {
  let members: Uint32Array | undefined;
  for (let start = 0; start < cells.length; start++) {
    if (((cells[start] ?? 0) & flag) === 0) continue;
    members ??= new Uint32Array(cells.length - start);
    members[0] = start;
    cells[start] = (cells[start] ?? 0) & ~flag;
    let count = 1;
    for (let next = 0; next < count; next++) {
      const at = members[next] ?? 0;
      const x = at % width;
      const y = (at - x) / width;
      const right = Math.min(width - 1, x + 1);
      const bottom = Math.min(height - 1, y + 1);
      for (let row = Math.max(0, y - 1); row <= bottom; row++) {
        for (let column = Math.max(0, x - 1); column <= right; column++) {
          const neighbour = row * width + column;
          const cell = cells[neighbour] ?? 0;
          if ((cell & flag) === 0) continue;
          cells[neighbour] = cell & ~flag;
          members[count++] = neighbour;
        }
      }
    }
    visit(members.subarray(0, count));
  }
}

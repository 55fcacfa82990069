/** A stretch of cells in one row, from `start` up to `end`. */
export interface Run {
  start: number;
  end: number;
  /** The earliest run of its cluster that it is known to touch. */
  parent?: Run;
  /** In the first run of a cluster, how many cells the cluster has. */
  size: number;
}

export function firstOfCluster(run: Run): Run {
  let first = run;
  while (first.parent) {
    first.parent = first.parent.parent ?? first.parent;
    first = first.parent;
  }
  return first;
}

function join(one: Run, other: Run): void {
  const [a, b] = [firstOfCluster(one), firstOfCluster(other)];
  if (a === b) return;
  const [earlier, later] = a.start < b.start ? [a, b] : [b, a];
  later.parent = earlier;
  earlier.size += later.size;
}

/** The runs of cells that hold 1, in order. Those that touch, also at a corner, are one cluster. */
export function runsOf(cells: Uint8Array, width: number): Run[] {
  // A Buffer searches natively, and most of a page is empty.
  const searchable = Buffer.from(cells.buffer, cells.byteOffset, cells.length);
  const runs: Run[] = [];
  let firstAbove = 0;
  for (let start = searchable.indexOf(1); start >= 0;) {
    const rowStart = start - (start % width);
    let end = start + 1;
    while (end < rowStart + width && cells[end] === 1) end++;
    const run = { start, end, parent: undefined, size: end - start };
    const from = Math.max(start - 1, rowStart) - width;
    const to = Math.min(end + 1, rowStart + width) - width;
    while ((runs[firstAbove]?.end ?? Infinity) <= from) firstAbove++;
    for (let index = firstAbove; (runs[index]?.start ?? to) < to; index++)
      join(runs[index] as Run, run);
    runs.push(run);
    start = searchable.indexOf(1, end);
  }
  return runs;
}

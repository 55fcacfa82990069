// Which pixels have changed: those that differ, in or next to a cell where a person would see it.
import { alpha, largestShift } from './colour.ts';
import { cellSize } from './patch.ts';
import { Picture } from './picture.ts';
import { fill, type Pixels, wordsOf } from './pixels.ts';
import type { Rows } from './strips.ts';
import { faintest, rowsSeen, Visibility } from './visibility.ts';

/** The soft edge of a change is part of it, so many cells far. */
const softEdge = 2;
const [equal, differing, seen] = [0, 1, 2];

/** The rows that the changes in some rows depend on. They start where a cell does. */
export function withMargins([top, bottom]: Rows, height: number): Rows {
  const margin = (softEdge + 1) * cellSize + rowsSeen;
  const first = Math.floor((top - margin) / cellSize) * cellSize;
  return [Math.max(0, first), Math.min(height, bottom + margin)];
}

/** Marks the pixels that differ by more than rounding, and their cells. */
function markDiffering(before: Pixels, after: Pixels, pixels: Uint8Array, cells: Uint8Array): void {
  const { width, height } = before;
  const [old, now] = [wordsOf(before), wordsOf(after)];
  const across = Math.ceil(width / cellSize);
  const rowOf = ({ data }: Pixels, y: number): Uint8Array =>
    data.subarray(y * width * 4, (y + 1) * width * 4);
  for (let y = 0; y < height; y++) {
    // Most of a page is usually untouched.
    if (Buffer.compare(rowOf(before, y), rowOf(after, y)) === 0) continue;
    const firstCell = Math.floor(y / cellSize) * across;
    for (let x = 0, at = y * width; x < width; x++, at++) {
      const from = (old[at] ?? 0) | 0;
      const to = (now[at] ?? 0) | 0;
      if (from === to || largestShift(from, to) < faintest) continue;
      pixels[at] = 1;
      const cell = firstCell + Math.floor(x / cellSize);
      // A hole is a change, whatever shows through it. What an image lacks in size is one too.
      if (Math.abs(alpha(from) - alpha(to)) > 192) cells[cell] = seen;
      else cells[cell] ||= differing;
    }
  }
}

/** A byte for each pixel of two strips of one size: 1 where it has changed. Their margins are inexact. */
export function changedPixels(before: Pixels, after: Pixels): Uint8Array {
  const { width, height } = before;
  const [across, down] = [Math.ceil(width / cellSize), Math.ceil(height / cellSize)];
  const changed = new Uint8Array(width * height);
  const cells = new Uint8Array(across * down).fill(equal);
  markDiffering(before, after, changed, cells);

  const visibility = new Visibility(new Picture(before), new Picture(after));
  const kept = new Uint8Array(cells.length);
  const grid = { width: across, height: down };
  const side = 2 * softEdge + 1;
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === equal) continue;
    const [column, row] = [cell % across, Math.floor(cell / across)];
    if (cells[cell] === seen || visibility.isSeenIn(column, row))
      fill(kept, grid, { x: column - softEdge, y: row - softEdge, width: side, height: side }, 1);
  }
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === equal || kept[cell] === 1) continue;
    const [x, y] = [(cell % across) * cellSize, Math.floor(cell / across) * cellSize];
    fill(changed, before, { x, y, width: cellSize, height: cellSize }, 0);
  }
  return changed;
}

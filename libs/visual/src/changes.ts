// Which pixels have changed: those that differ, in or next to a cell where a person would see it.
import { alpha, largestShift } from './colour.ts';
import { cellSize } from './patch.ts';
import { Picture } from './picture.ts';
import { fill, type Pixels, type Size, wordsOf } from './pixels.ts';
import type { Rows } from './strips.ts';
import { faintest, rowsSeen, Visibility } from './visibility.ts';

/** The soft edge of a change is part of it, so many cells far. */
const softEdge = 2;
/** What is known of a cell. */
const [equal, differing, seen, unseen] = [0, 1, 2, 3];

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

/** 1 for each cell that is seen to differ, and for those around it. */
function keptCells(cells: Uint8Array, grid: Size, visibility: Visibility): Uint8Array {
  const { width, height } = grid;
  const kept = new Uint8Array(cells.length);
  function wouldKeepMore(column: number, row: number): boolean {
    for (let y = Math.max(0, row - softEdge); y <= Math.min(height - 1, row + softEdge); y++)
      for (let x = Math.max(0, column - softEdge); x <= Math.min(width - 1, column + softEdge); x++)
        if (cells[y * width + x] !== equal && kept[y * width + x] === 0) return true;
    return false;
  }
  const side = 2 * softEdge + 1;
  // In a page that has moved, a coarse pass keeps nearly every cell and spares the rest a close look.
  for (const step of [side - 1, 1])
    for (let row = 0; row < height; row += step)
      for (let column = 0; column < width; column += step) {
        const state = cells[row * width + column];
        if (state === equal || state === unseen || !wouldKeepMore(column, row)) continue;
        if (state === seen || visibility.isSeenIn(column, row))
          fill(
            kept,
            grid,
            { x: column - softEdge, y: row - softEdge, width: side, height: side },
            1,
          );
        else cells[row * width + column] = unseen;
      }
  return kept;
}

/** A byte for each pixel of two strips of one size: 1 where it has changed. Their margins are inexact. */
export function changedPixels(before: Pixels, after: Pixels): Uint8Array {
  const { width, height } = before;
  const grid = { width: Math.ceil(width / cellSize), height: Math.ceil(height / cellSize) };
  const changed = new Uint8Array(width * height);
  const cells = new Uint8Array(grid.width * grid.height);
  markDiffering(before, after, changed, cells);
  const kept = keptCells(cells, grid, new Visibility(new Picture(before), new Picture(after)));
  for (let cell = 0; cell < cells.length; cell++) {
    if (cells[cell] === equal || kept[cell] === 1) continue;
    const [x, y] = [(cell % grid.width) * cellSize, Math.floor(cell / grid.width) * cellSize];
    fill(changed, before, { x, y, width: cellSize, height: cellSize }, 0);
  }
  return changed;
}

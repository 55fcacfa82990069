// A long page is worked on a strip at a time: whole, two of them would take most of a run's memory.
import type { Size } from './pixels.ts';

const stripPixels = 2_500_000;

/** From a row, up to another. */
export type Rows = [top: number, bottom: number];

export function stripsOf({ width, height }: Size, pixels = stripPixels): Rows[] {
  const rows = Math.max(100, Math.floor(pixels / width));
  return Array.from({ length: Math.ceil(height / rows) }, (_, index) => [
    index * rows,
    Math.min(height, (index + 1) * rows),
  ]);
}

// A long page is worked on a strip at a time: whole, two of them would take most of a run's memory.
import type { Size } from './pixels.ts';

const maxWholePixels = 2_500_000;
const stripPixels = 1_250_000;

/** From a row, up to another. */
export type Rows = [top: number, bottom: number];

export function stripsOf({ width, height }: Size, pixels?: number): Rows[] {
  if (pixels === undefined && width * height <= maxWholePixels) return [[0, height]];
  const rows = Math.max(100, Math.floor((pixels ?? stripPixels) / width));
  return Array.from({ length: Math.ceil(height / rows) }, (_, index) => [
    index * rows,
    Math.min(height, (index + 1) * rows),
  ]);
}

// Finds squares and lines that shifted evenly, as with a new colour and never with noise.
import { brightness, largestShift, orangeToBlue } from './colour.ts';
import type { Picture } from './picture.ts';

export const longLine = 48;
/**
 * A line must shift by a share of the contrast across it. A short one may be part of a letter,
 * whose edge is darker in one way of smoothing than in another.
 */
const lines = [
  { length: 24, share: 0.25 },
  { length: longLine, share: 0.05 },
];
/** The smallest squares that count, in pixels. */
const sides = { clear: 4, faint: 6 };

export class Fills {
  constructor(
    private readonly before: Picture,
    private readonly after: Picture,
  ) {}

  /** Whether a pixel is the top left of one that shifted by at `least` so many levels. */
  startsAt(x: number, y: number, least: number): boolean {
    const old = this.before.at(x, y);
    const now = this.after.at(x, y);
    const levels = largestShift(old, now);
    if (levels < least) return false;
    const isFaint = levels < 3 * least;
    const side = isFaint ? sides.faint : sides.clear;
    if (this.isEven(x, y, side, side)) return true;
    // In a thin line, a faint hue isn't seen.
    if (isFaint && Math.abs(brightness(now) - brightness(old)) < least) return false;
    return (
      this.startsLine(x, y, 1, 0, levels) ||
      (this.startsLine(x, y, 0, 1, levels) && !this.isFringe(x, y))
    );
  }

  private startsLine(x: number, y: number, across: number, down: number, levels: number): boolean {
    return lines.some(
      ({ length, share }) =>
        this.isEven(x, y, across ? length : 1, down ? length : 1) &&
        levels > share * this.contrastAcross(x, y, down, across),
    );
  }

  private contrastAcross(x: number, y: number, across: number, down: number): number {
    const colours = [-2, -1, 0, 1, 2].map((step) =>
      this.before.at(x + step * across, y + step * down),
    );
    return Math.max(...colours.flatMap((one) => colours.map((other) => largestShift(one, other))));
  }

  private isEven(left: number, top: number, width: number, height: number): boolean {
    const { before, after } = this;
    if (!before.holds(left + width - 1, top + height - 1)) return false;
    const shift = after.at(left, top) - before.at(left, top);
    for (let y = top; y < top + height; y++)
      for (let x = left; x < left + width; x++)
        if (after.at(x, y) - before.at(x, y) !== shift) return false;
    return true;
  }

  /** Along the stem of a tall letter that is smoothed in colour, each column has a tint of its own. */
  private isFringe(x: number, y: number): boolean {
    const tintAt = (column: number): number =>
      orangeToBlue(this.after.at(column, y)) - orangeToBlue(this.before.at(column, y));
    return [x - 1, x + 1].some((beside) => tintAt(beside) !== 0 && tintAt(beside) !== tintAt(x));
  }
}

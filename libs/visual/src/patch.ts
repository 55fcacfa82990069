// One channel of a cell and its rim, in both pictures. It is filled again for each cell.
import type { Channel } from './colour.ts';
import type { Picture } from './picture.ts';

export const cellSize = 8;
/** No measure looks further from its pixel. */
const rim = 5;
/** From an index to that of the pixel below it. */
export const stride = cellSize + 2 * rim;

export const indexOf = (across: number, down: number): number =>
  (down + rim) * stride + across + rim;

export class Patch {
  readonly before = new Int16Array(stride ** 2);
  readonly after = new Int16Array(stride ** 2);
  /** The second less the first, and 0 outside the pictures. */
  readonly shifts = new Int16Array(stride ** 2);

  constructor(private readonly channel: Channel) {}

  fill(before: Picture, after: Picture, left: number, top: number): void {
    const { channel } = this;
    let at = 0;
    for (let y = top - rim; y < top + cellSize + rim; y++)
      for (let x = left - rim; x < left + cellSize + rim; x++, at++) {
        const old = (this.before[at] = channel(before.at(x, y)));
        const now = (this.after[at] = channel(after.at(x, y)));
        this.shifts[at] = before.holds(x, y) ? now - old : 0;
      }
  }

  /** From the lowest to the highest value within 2 pixels, in either picture. */
  contrast(at: number): number {
    const { before, after } = this;
    return (
      Math.max(extreme(before, at, 2, 1), extreme(after, at, 2, 1)) +
      Math.max(extreme(before, at, 2, -1), extreme(after, at, 2, -1))
    );
  }

  /** What moving either picture by one `step` would do to its blurred value. */
  slope(at: number, reach: number, step: number): number {
    const { before, after } = this;
    const old = blurred(before, at + step, reach) - blurred(before, at - step, reach);
    const now = blurred(after, at + step, reach) - blurred(after, at - step, reach);
    return Math.max(Math.abs(old), Math.abs(now)) / 2;
  }
}

/** The highest of the values times `sign`, in the square that reaches so far from a pixel. */
export function extreme(values: Int16Array, at: number, reach: number, sign: number): number {
  let highest = -255;
  for (let middle = at - reach * stride; middle <= at + reach * stride; middle += stride)
    for (let index = middle - reach; index <= middle + reach; index++)
      highest = Math.max(highest, sign * (values[index] ?? 0));
  return highest;
}

/** The mean of that square, in which the middle weighs most: what is seen from further away. */
export function blurred(values: Int16Array, at: number, reach: number): number {
  let sum = 0;
  for (let down = -reach; down <= reach; down++) {
    let row = 0;
    for (let across = -reach; across <= reach; across++)
      row += (reach + 1 - Math.abs(across)) * (values[at + down * stride + across] ?? 0);
    sum += (reach + 1 - Math.abs(down)) * row;
  }
  const weights = (reach + 1) * (reach + 1);
  return sum / (weights * weights);
}

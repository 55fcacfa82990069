// What two pictures are like around a cell. Only the cells that are asked for are measured.
import { blue, brightness, faintest, green, largestShift, red } from './colour.ts';
import { cellSize } from './patch.ts';
import type { Picture } from './picture.ts';

/** Sums over a cell. A step is from a pixel to the next, rightwards or downwards. */
class Sums {
  /** By how many levels each channel shifted. */
  red = 0;
  green = 0;
  blue = 0;
  /** How many pixels became lighter, and darker. */
  lighter = 0;
  darker = 0;
  /** How many differ at all. */
  shifted = 0;
  /** The largest shift of a pixel's brightness, and the ways that channels shifted. */
  peak = 0;
  ways = 0;
  /** How much each picture's brightness varies in the steps, and how much their difference does. */
  detailBefore = 0;
  detailAfter = 0;
  noise = 0;
  /** How many steps cross no edge, and how many of those still change the difference. */
  smooth = 0;
  grainy = 0;

  addShift(old: number, now: number): void {
    const inRed = red(now) - red(old);
    const inGreen = green(now) - green(old);
    const inBlue = blue(now) - blue(old);
    const shift = brightness(now) - brightness(old);
    this.shifted++;
    this.red += inRed;
    this.green += inGreen;
    this.blue += inBlue;
    if (shift > 0) this.lighter++;
    if (shift < 0) this.darker++;
    this.peak = Math.max(this.peak, Math.abs(shift));
    this.ways |= wayOf(inRed) | (wayOf(inGreen) << 1) | (wayOf(inBlue) << 2);
  }
}

/** Its numbers are levels, for each pixel or step. */
export interface Area {
  /** How far its mean colour moved, in the channel that moved most. */
  shift: number;
  detailBefore: number;
  detailAfter: number;
  noise: number;
  /** The noise that much of it has, so that one changed letter isn't its own excuse. */
  commonNoise: number;
  /** Whether more than a speck shifted, and no channel both up and down, as it would if light had moved. */
  isOneWay: boolean;
  /** Whether pixels became both lighter and darker, as with other smoothing. A new colour goes one way. */
  isMixed: boolean;
  /**
   * Whether the difference is mixed also away from edges, as after lossy encoding or scaling.
   * What a browser draws itself differs only along edges, unless it has changed.
   */
  isGrainy: boolean;
}

/** An area reaches so many cells from its middle one. */
const areaReach = 2;
/** The peaks of grain are rare, and are looked for so many cells far. */
export const peakReach = 4;
/** A step of more levels crosses an edge. */
const smoothStep = 8;
/** Where two borders cross, a browser may blend a few pixels twice. */
const fewestRecoloured = 12;
const grain = { ofSmoothSteps: 0.08, texturedCells: 4, mostBlankSteps: 24 };
/** The least share of pixels that make a difference mixed. */
const theOtherWay = 0.1;
/** A letter touches up to six cells. */
const letterCells = 6;

/** The highest of the cells' numbers, leaving out those that one letter may have raised. */
const common = (ofCells: number[]): number =>
  Int32Array.from(ofCells)
    .sort()
    .at(-1 - letterCells) ?? 0;

/** A bit for a channel that went up, and three bits higher for one that went down. */
const wayOf = (shift: number): number => (shift >= faintest ? 1 : shift <= -faintest ? 8 : 0);

export class Surroundings {
  private readonly across: number;
  private readonly down: number;
  private readonly cells = new Map<number, Sums>();

  constructor(
    private readonly before: Picture,
    private readonly after: Picture,
  ) {
    this.across = Math.ceil(before.width / cellSize);
    this.down = Math.ceil(before.height / cellSize);
  }

  around(column: number, row: number): Area {
    const all = new Sums();
    const noises: number[] = [];
    let textured = 0;
    const [right, bottom] = [
      Math.min(this.across - 1, column + areaReach),
      Math.min(this.down - 1, row + areaReach),
    ];
    for (let y = Math.max(0, row - areaReach); y <= bottom; y++)
      for (let x = Math.max(0, column - areaReach); x <= right; x++) {
        const cell = this.cell(x, y);
        all.red += cell.red;
        all.green += cell.green;
        all.blue += cell.blue;
        all.lighter += cell.lighter;
        all.darker += cell.darker;
        all.detailBefore += cell.detailBefore;
        all.detailAfter += cell.detailAfter;
        all.noise += cell.noise;
        all.smooth += cell.smooth;
        all.grainy += cell.grainy;
        all.shifted += cell.shifted;
        all.ways |= cell.ways;
        noises.push(cell.noise);
        // Grass has hardly a smooth step, so the blank page beside it would outvote it.
        if (cell.noise > 0 && cell.smooth - cell.grainy < cellSize) textured++;
      }
    const pixels = noises.length * cellSize ** 2;
    const steps = 2 * pixels;
    const isMixed =
      Math.min(all.lighter, all.darker) >= theOtherWay * Math.max(all.lighter, all.darker);
    return {
      shift: Math.max(Math.abs(all.red), Math.abs(all.green), Math.abs(all.blue)) / pixels,
      detailBefore: all.detailBefore / steps,
      detailAfter: all.detailAfter / steps,
      noise: all.noise / steps,
      commonNoise: common(noises) / (2 * cellSize ** 2),
      isOneWay: all.shifted >= fewestRecoloured && (all.ways & (all.ways >> 3)) === 0,
      isMixed,
      isGrainy:
        isMixed &&
        (all.grainy > grain.ofSmoothSteps * all.smooth || textured >= grain.texturedCells),
    };
  }

  /**
   * The most that grain could shift a pixel's brightness in a cell. Its peaks are measured without the
   * text that may have changed there: a few letters anywhere, or a whole line through the cell.
   */
  grainLimit(column: number, row: number): number {
    const near: number[] = [];
    const all: number[] = [];
    let offLine = -1;
    const [right, bottom] = [
      Math.min(this.across - 1, column + peakReach),
      Math.min(this.down - 1, row + peakReach),
    ];
    for (let y = Math.max(0, row - peakReach); y <= bottom; y++)
      for (let x = Math.max(0, column - peakReach); x <= right; x++) {
        const { peak } = this.cell(x, y);
        const [across, down] = [Math.abs(x - column), Math.abs(y - row)];
        all.push(peak);
        if (peak > 0 && Math.max(across, down) <= areaReach) near.push(peak);
        if (down > 1) offLine = Math.max(offLine, peak);
      }
    // A picture may be no higher than the line.
    const far = offLine < 0 ? common(all) : Math.min(common(all), offLine);
    // Encoding peaks alike in every cell. Scaling is uneven, and so reaches further.
    const median = Int32Array.from(near).sort()[near.length >> 1] ?? 0;
    const unevenness = Math.abs(common(near) - median);
    return Math.max(1.6 * far + 12, 1.5 * common(near) + 2 * unevenness + 20);
  }

  private cell(column: number, row: number): Sums {
    const index = row * this.across + column;
    let cell = this.cells.get(index);
    if (!cell) this.cells.set(index, (cell = this.measure(column * cellSize, row * cellSize)));
    return cell;
  }

  private measure(left: number, top: number): Sums {
    const { before, after } = this;
    const sums = new Sums();
    let blank = 0;
    for (let y = top; y < top + cellSize; y++)
      for (let x = left; x < left + cellSize; x++) {
        const old = before.at(x, y);
        const now = after.at(x, y);
        if (old !== now) sums.addShift(old, now);
        for (let down = 0; down < 2; down++) {
          const nextOld = before.at(x + 1 - down, y + down);
          const nextNow = after.at(x + 1 - down, y + down);
          if (nextOld === old && nextNow === now) {
            sums.smooth++;
            if (old === now) blank++;
            continue;
          }
          const oldStep = brightness(nextOld) - brightness(old);
          const nowStep = brightness(nextNow) - brightness(now);
          sums.noise += Math.abs(nowStep - oldStep);
          sums.detailBefore += Math.abs(oldStep);
          sums.detailAfter += Math.abs(nowStep);
          if (Math.max(largestShift(old, nextOld), largestShift(now, nextNow)) > smoothStep)
            continue;
          sums.smooth++;
          if (now - old !== nextNow - nextOld) sums.grainy++;
        }
      }
    // The soft rim of pale text isn't grain: the paper between its letters is untouched.
    if (blank > grain.mostBlankSteps) sums.grainy = 0;
    return sums;
  }
}

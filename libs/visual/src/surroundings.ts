// What two pictures are like around a cell. Only the cells that are asked for are measured.
import { blue, brightness, green, largestShift, red } from './colour.ts';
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
  /** How much each picture's brightness varies in the steps, and how much their difference does. */
  detailBefore = 0;
  detailAfter = 0;
  noise = 0;
  /** How many steps cross no edge, and how many of those still change the difference. */
  smooth = 0;
  grainy = 0;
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
  /** Whether pixels became both lighter and darker, as with other smoothing. A new colour goes one way. */
  isMixed: boolean;
  /**
   * Whether the difference is mixed also away from edges, as after lossy encoding or scaling.
   * What a browser draws itself differs only along edges, unless it has changed.
   */
  isGrainy: boolean;
}

/** An area reaches so many cells from its middle one. */
export const areaReach = 2;
/** A step of more levels crosses an edge. */
const smoothStep = 8;
const grain = { ofSmoothSteps: 0.08, texturedCells: 4, mostBlankSteps: 24 };
/** The least share of pixels that make a difference mixed. */
const theOtherWay = 0.1;
/** A letter touches up to six cells. */
const letterCells = 6;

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
      commonNoise:
        (Int32Array.from(noises)
          .sort()
          .at(-1 - letterCells) ?? 0) /
        (2 * cellSize ** 2),
      isMixed,
      isGrainy:
        isMixed &&
        (all.grainy > grain.ofSmoothSteps * all.smooth || textured >= grain.texturedCells),
    };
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
        sums.red += red(now) - red(old);
        sums.green += green(now) - green(old);
        sums.blue += blue(now) - blue(old);
        if (brightness(now) > brightness(old)) sums.lighter++;
        if (brightness(now) < brightness(old)) sums.darker++;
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

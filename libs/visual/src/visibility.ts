// Whether a person would see a difference in a cell. Smoothing, scaling and lossy encoding move light
// between neighbouring pixels and keep its sum. Each rule here looks for something that they can't do.
import { brightness, greenToPurple, orangeToBlue } from './colour.ts';
import { Fills, longLine } from './fills.ts';
import { blurred, cellSize, extreme, indexOf, Patch, stride } from './patch.ts';
import type { Picture } from './picture.ts';
import { type Area, areaReach, Surroundings } from './surroundings.ts';

/** Numbers are levels of 255, unless they say otherwise. Less than this is rounding. */
export const faintest = 3;
/** The eye's threshold grows with the contrast around a place, but isn't 0 where there is none. */
const baseContrast = 40;

/** A limit is a `share` of the contrast, plus the noise times `noise`, up to the share `most`. */
interface Limit {
  share: number;
  noise: number;
  most: number;
}

/** In what a browser draws, and in what has the grain of a photo that was encoded or scaled again. */
const limits = {
  drawn: {
    stroke: { share: 0.04, noise: 2, most: 0.07 },
    ridge: { share: 0.42, noise: 4, most: 0.7 },
    blot: { share: 0.15, noise: 2, most: 0.18 },
    fill: faintest,
    mean: { levels: 2.5, detail: 0.15 },
    ink: { levels: 10, noise: 0 },
    hue: { levels: 3, noise: 0, share: 0, stroke: 0.12 },
  },
  grainy: {
    stroke: { share: 0.12, noise: 4, most: 0.36 },
    ridge: { share: 1, noise: 0, most: 1 },
    blot: { share: 0.18, noise: 2.5, most: 0.3 },
    fill: 10,
    mean: { levels: 4.5, detail: 0 },
    ink: { levels: 22, noise: 3 },
    hue: { levels: 8, noise: 1, share: 0.1, stroke: 0.5 },
  },
};
type Limits = (typeof limits)['drawn'];

/** A single pixel is seen from this difference in brightness. */
const strokeLevels = 28;

/** A cell's verdict depends on no row further from it than this. */
export const rowsSeen = Math.max(longLine, areaReach * cellSize + 1);

const neighbours = [-stride, -1, 1, stride];

/** Ways of smoothing disagree on how dark a partly covered pixel is, by this share of the contrast. */
const gamma = ({ isMixed }: Area): number => (isMixed ? 0.18 : 0.05);

const limitOf = ({ share, noise, most }: Limit, contrast: number, area: Area): number =>
  Math.min(most * contrast, share * contrast + noise * area.commonNoise);

/** The mean colour of an area moved, or it lost most of its detail. */
function hasAreaChanged(
  { shift, noise, detailBefore, detailAfter }: Area,
  { mean }: Limits,
): boolean {
  const [less, more] = [Math.min(detailBefore, detailAfter), Math.max(detailBefore, detailAfter)];
  return shift > mean.levels + mean.detail * less + 0.4 * noise || 0.4 * more > less + 1;
}

/**
 * How much of a pixel's difference is left if a picture may move by half a pixel: the dissimilarity
 * of Birchfield and Tomasi, which doesn't depend on how an edge was sampled.
 */
function unexplained({ before, after, shifts }: Patch, at: number): number {
  const shift = Math.abs(shifts[at] ?? 0);
  const sign = Math.sign(shifts[at] ?? 0);
  let inBefore = 0;
  let inAfter = 0;
  for (const step of neighbours) {
    inBefore = Math.max(inBefore, sign * ((before[at + step] ?? 0) - (before[at] ?? 0)));
    inAfter = Math.max(inAfter, sign * ((after[at] ?? 0) - (after[at + step] ?? 0)));
  }
  return shift - Math.max(inBefore, inAfter) / 2;
}

/** Whether a pixel is lighter, or darker, than both of its neighbours in a row or in a column. */
function isRidge(values: Int16Array, at: number): boolean {
  const rise = (step: number): number => (values[at] ?? 0) - (values[at + step] ?? 0);
  return rise(-1) * rise(1) > 0 || rise(-stride) * rise(stride) > 0;
}

/** A stroke came or went, as in another digit, or a blot of fainter pixels did. */
function hasNewShape(light: Patch, at: number, area: Area, limit: Limits): boolean {
  const shift = Math.abs(light.shifts[at] ?? 0);
  const isStark = shift >= strokeLevels;
  const stroke = isStark ? unexplained(light, at) : 0;
  // Inside a tiny letter, some neighbour explains anything.
  const ridge = isStark && isRidge(light.before, at) && isRidge(light.after, at) ? shift : 0;
  const blot = Math.abs(blurred(light.shifts, at, 1));
  const isOver = (contrast: number): boolean =>
    stroke > limitOf(limit.stroke, baseContrast + contrast, area) ||
    ridge > limitOf(limit.ridge, contrast, area) ||
    blot > limitOf(limit.blot, baseContrast + contrast, area);
  // The contrast is at least the shift, and is slow to measure.
  return isOver(shift) && isOver(light.contrast(at));
}

/**
 * Text or a line became darker or lighter: a pixel is beyond all that the other picture has nearby,
 * and the ink around it followed. Sharper smoothing does only the first, and a heavier stroke the second.
 */
function hasNewInk(light: Patch, at: number, area: Area, { ink }: Limits): boolean {
  const shift = light.shifts[at] ?? 0;
  const least = ink.levels + ink.noise * area.commonNoise;
  if (Math.abs(shift) <= least) return false;
  const isBeyond = (own: Int16Array, other: Int16Array, sign: number): boolean => {
    const peak = sign * (own[at] ?? 0);
    const beyond = peak - extreme(other, at, 3, sign);
    if (beyond <= least || beyond <= least + gamma(area) * light.contrast(at)) return false;
    const paper = -Math.max(extreme(own, at, 4, -sign), extreme(other, at, 3, -sign));
    const coverage = (sign * blurred(own, at, 4) - paper) / (peak - paper);
    const moved = 0.3 * (light.slope(at, 4, 1) + light.slope(at, 4, stride));
    const gained = Math.sign(shift) * blurred(light.shifts, at, 4) - moved;
    return gained > Math.max(2, (beyond * coverage) / 2);
  };
  const sign = Math.sign(shift);
  return isBeyond(light.after, light.before, sign) || isBeyond(light.before, light.after, -sign);
}

/**
 * Hue is seen blurred, unless it is stark. Text that is smoothed in colour has its red and blue a third of a pixel
 * to either side, so it gets `fringes` in proportion to how brightness slopes along the row.
 */
function hasNewHue(
  tint: Patch,
  fringes: number,
  light: Patch,
  at: number,
  area: Area,
  { hue }: Limits,
): boolean {
  let limit = hue.levels + hue.noise * area.commonNoise;
  if (Math.abs(tint.shifts[at] ?? 0) < 2 * hue.levels) return false;
  // Yellow on white has strokes that brightness hardly shows.
  const left = unexplained(tint, at) - limit - hue.stroke * baseContrast;
  const fringe = left > 0 ? fringes * light.contrast(at) : 0;
  if (left > fringe && left > fringe + hue.stroke * tint.contrast(at)) return true;

  const shift = Math.abs(blurred(tint.shifts, at, 3));
  if (shift <= limit) return false;
  limit += 0.02 * light.contrast(at) + hue.share * tint.contrast(at);
  if (shift <= limit) return false;
  limit += fringes * light.slope(at, 3, 1);
  return shift > limit && shift > limit + (tint.slope(at, 3, 1) + tint.slope(at, 3, stride)) / 2;
}

export class Visibility {
  private readonly surroundings: Surroundings;
  private readonly fills: Fills;
  private readonly light = new Patch(brightness);
  private readonly hues = [
    { tint: new Patch(orangeToBlue), fringes: 0.5 },
    { tint: new Patch(greenToPurple), fringes: 0.15 },
  ];

  constructor(
    private readonly before: Picture,
    private readonly after: Picture,
  ) {
    this.surroundings = new Surroundings(before, after);
    this.fills = new Fills(before, after);
  }

  isSeenIn(column: number, row: number): boolean {
    const { before, after, light } = this;
    const [left, top] = [column * cellSize, row * cellSize];
    const width = Math.min(cellSize, before.width - left);
    const height = Math.min(cellSize, before.height - top);
    const some = (rule: (across: number, down: number) => boolean): boolean => {
      for (let down = 0; down < height; down++)
        for (let across = 0; across < width; across++) if (rule(across, down)) return true;
      return false;
    };
    // Most of a page that has moved is over any limit, and needs no look at its surroundings.
    if (some((x, y) => this.hasFlipped(left + x, top + y))) return true;

    const area = this.surroundings.around(column, row);
    const limit = area.isGrainy ? limits.grainy : limits.drawn;
    if (hasAreaChanged(area, limit)) return true;
    if (some((x, y) => this.fills.startsAt(left + x, top + y, limit.fill))) return true;

    light.fill(before, after, left, top);
    const hasNewLight = (at: number): boolean =>
      Math.abs(light.shifts[at] ?? 0) >= 2 * faintest &&
      (hasNewShape(light, at, area, limit) || hasNewInk(light, at, area, limit));
    if (some((x, y) => hasNewLight(indexOf(x, y)))) return true;
    return this.hues.some(({ tint, fringes }) => {
      tint.fill(before, after, left, top);
      return some((x, y) => hasNewHue(tint, fringes, light, indexOf(x, y), area, limit));
    });
  }

  /** From dark to light or back, which no smoothing does. */
  private hasFlipped(x: number, y: number): boolean {
    return Math.abs(brightness(this.after.at(x, y)) - brightness(this.before.at(x, y))) > 192;
  }
}

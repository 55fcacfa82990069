// A colour is a word of RGBA, with red in its lowest byte.

/** One number of a colour, in levels: black to white is 255. */
export type Channel = (colour: number) => number;

export const red: Channel = (colour) => colour & 255;
export const green: Channel = (colour) => (colour >>> 8) & 255;
export const blue: Channel = (colour) => (colour >>> 16) & 255;
export const alpha: Channel = (colour) => colour >>> 24;

/** Luma, as in JPEG. The eye sees fine detail only in this. */
export const brightness: Channel = (colour) =>
  (77 * red(colour) + 150 * green(colour) + 29 * blue(colour)) >> 8;

/** The two axes of hue in YCoCg. The fringes of text that is smoothed in colour lie along the first. */
export const orangeToBlue: Channel = (colour) => (red(colour) - blue(colour)) >> 1;
export const greenToPurple: Channel = (colour) =>
  (2 * green(colour) - red(colour) - blue(colour)) >> 2;

export function largestShift(old: number, now: number): number {
  return Math.max(
    Math.abs(red(old) - red(now)),
    Math.abs(green(old) - green(now)),
    Math.abs(blue(old) - blue(now)),
    Math.abs(alpha(old) - alpha(now)),
  );
}

/** What a colour looks like on a white page. */
export function onWhite(colour: number): number {
  const opacity = alpha(colour) / 255;
  const blend = (channel: Channel): number => Math.round(255 + (channel(colour) - 255) * opacity);
  return blend(red) | (blend(green) << 8) | (blend(blue) << 16) | (255 << 24);
}

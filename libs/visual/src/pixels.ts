export interface Size {
  width: number;
  height: number;
}

export interface Rectangle extends Size {
  x: number;
  y: number;
}

/** RGBA, row by row. */
export interface Pixels extends Size {
  data: Uint8Array;
}

/** What a masked element is painted with. It is not quite opaque, so no screenshot holds it. */
export const maskColour = Uint8Array.of(200, 170, 230, 254);
export const [maskWord = 0] = new Uint32Array(maskColour.buffer);

export const wordsOf = ({ data, width, height }: Pixels): Uint32Array =>
  new Uint32Array(data.buffer, data.byteOffset, width * height);

/** Sets every cell of a grid that a rectangle touches. */
export function fill(
  cells: Uint8Array | Uint32Array,
  size: Size,
  { x, y, width, height }: Rectangle,
  value: number,
): void {
  const left = Math.max(0, Math.floor(x));
  const right = Math.min(size.width, Math.ceil(x + width));
  const bottom = Math.min(size.height, Math.ceil(y + height));
  if (right <= left) return;
  for (let row = Math.max(0, Math.floor(y)); row < bottom; row++)
    cells.fill(value, row * size.width + left, row * size.width + right);
}

/** The image at the top left of a larger, transparent one. */
export function padded(image: Pixels, { width, height }: Size): Pixels {
  if (image.width === width && image.height === height) return image;
  const data = new Uint8Array(width * height * 4);
  const rowBytes = image.width * 4;
  for (let row = 0; row < image.height; row++)
    data.set(image.data.subarray(row * rowBytes, (row + 1) * rowBytes), row * width * 4);
  return { data, width, height };
}

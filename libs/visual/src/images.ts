import type { Sharp, SharpOptions } from 'sharp';
import { fill, maskWord, type Pixels, type Rectangle, type Size, wordsOf } from './pixels.ts';
import { encode } from './png.ts';
import { type Rows, stripsOf } from './strips.ts';

const maxImageBytes = 20_000_000;
const maxPixels = 40_000_000;

/** Its message is worded to follow a colon. */
export class BadImage extends Error {}

// Loaded late: most runs compare nothing.
async function open(data: Uint8Array, options?: SharpOptions): Promise<Sharp> {
  const { default: sharp } = await import('sharp');
  // It would keep strips that are never asked for again.
  sharp.cache(false);
  return sharp(data, { limitInputPixels: false, ...options });
}

const signatures = /^(89504e470d0a1a0a|ffd8ff|52494646.{8}57454250)/;

function damaged(cause: unknown): never {
  throw new BadImage('the image is damaged or cut short', { cause });
}

export function checkSize({ width, height }: Size): void {
  if (width * height > maxPixels)
    throw new BadImage(
      `${width}×${height} is more than the limit of ${maxPixels / 1e6} million pixels`,
    );
}

/** Reads only the header, so that what is too large is refused before it takes any memory. */
export async function measureImage(file: Buffer): Promise<Size> {
  if (file.length > maxImageBytes)
    throw new BadImage(`the image is larger than ${maxImageBytes / 1e6} MB`);
  if (!signatures.test(file.toString('hex', 0, 12)))
    throw new BadImage('the file is not a PNG, JPEG or WebP image');
  const { width, height } = await (await open(file)).metadata().catch(damaged);
  checkSize({ width, height });
  return { width, height };
}

/** Rows past its end are left out. */
export async function decode(
  file: Buffer,
  { width, height }: Size,
  [top, bottom]: Rows,
): Promise<Pixels> {
  const size = { width, height: Math.max(0, Math.min(bottom, height) - top) };
  if (size.height === 0) return { ...size, data: new Uint8Array() };
  const image = (await open(file)).extract({ left: 0, top, ...size });
  const data = await image.toColourspace('srgb').ensureAlpha().raw().toBuffer().catch(damaged);
  return { ...size, data };
}

/** Paints over masked elements. The paint is how a later comparison knows where they were. */
export async function paintMasks(file: Buffer, boxes: Rectangle[]): Promise<Buffer> {
  if (boxes.length === 0) return file;
  const size = await measureImage(file);
  async function* painted(): AsyncGenerator<Pixels> {
    for (const rows of stripsOf(size)) {
      const strip = await decode(file, size, rows);
      for (const box of boxes)
        fill(wordsOf(strip), strip, { ...box, y: box.y - rows[0] }, maskWord);
      yield strip;
    }
  }
  return encode(size, painted());
}

/** Makes a design into what a browser would capture: upright, on white, and not at 2× or 3×. */
export async function prepareMockup(file: Buffer, viewportWidth: number): Promise<Buffer> {
  const { width } = await measureImage(file);
  const image = (await open(file)).autoOrient().flatten({ background: 'white' });
  if (width === viewportWidth * 2 || width === viewportWidth * 3) image.resize(viewportWidth);
  return image.toColourspace('srgb').png().toBuffer().catch(damaged);
}

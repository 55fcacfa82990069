import { onWhite } from './colour.ts';
import { type Pixels, wordsOf } from './pixels.ts';

const mirrored = (index: number, length: number): number =>
  index < 0 ? Math.min(-index, length - 1) : Math.max(2 * length - 2 - index, 0);

/** An opaque image that can be read past its edges, where it is mirrored. */
export class Picture {
  readonly width: number;
  readonly height: number;
  private readonly words: Int32Array;

  constructor(pixels: Pixels) {
    const { buffer, byteOffset, length } = wordsOf(pixels);
    // Signed words are small integers to V8, which it needn't allocate.
    this.words = new Int32Array(buffer, byteOffset, length);
    this.width = pixels.width;
    this.height = pixels.height;
  }

  holds(x: number, y: number): boolean {
    return x >= 0 && y >= 0 && x < this.width && y < this.height;
  }

  at(x: number, y: number): number {
    const { width, height } = this;
    const column = x >= 0 && x < width ? x : mirrored(x, width);
    const row = y >= 0 && y < height ? y : mirrored(y, height);
    const colour = this.words[row * width + column] ?? 0;
    return colour >>> 24 === 255 ? colour : onWhite(colour);
  }
}

// sharp encodes only an image that is in memory whole.
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { crc32, createDeflate } from 'node:zlib';
import type { Pixels, Size } from './pixels.ts';

const signature = Buffer.from('89504e470d0a1a0a', 'hex');

function chunk(type: string, data: Buffer): Buffer {
  const whole = Buffer.concat([Buffer.alloc(4), Buffer.from(type), data, Buffer.alloc(4)]);
  whole.writeUInt32BE(data.length);
  whole.writeUInt32BE(crc32(whole.subarray(4, -4)), whole.length - 4);
  return whole;
}

/** Each row starts with a 0, which says that it isn't filtered. */
async function* linesOf(strips: AsyncIterable<Pixels>): AsyncGenerator<Buffer> {
  for await (const { data, width, height } of strips) {
    const rowBytes = width * 4;
    for (let top = 0; top < height; top += 100) {
      const rows = Math.min(100, height - top);
      const lines = Buffer.alloc(rows * (rowBytes + 1));
      for (let row = 0; row < rows; row++) {
        const start = (top + row) * rowBytes;
        lines.set(data.subarray(start, start + rowBytes), row * (rowBytes + 1) + 1);
      }
      yield lines;
    }
  }
}

/** Writes a PNG from its strips, top first. */
export async function encode(
  { width, height }: Size,
  strips: AsyncIterable<Pixels>,
): Promise<Buffer> {
  // 8 bits for each channel of RGBA.
  const header = Buffer.from([0, 0, 0, 0, 0, 0, 0, 0, 8, 6, 0, 0, 0]);
  header.writeUInt32BE(width);
  header.writeUInt32BE(height, 4);
  const deflate = createDeflate({ level: 3, chunkSize: 1 << 18 });
  const [packed] = await Promise.all([buffer(deflate), pipeline(linesOf(strips), deflate)]);
  return Buffer.concat([
    signature,
    chunk('IHDR', header),
    chunk('IDAT', packed),
    chunk('IEND', Buffer.alloc(0)),
  ]);
}

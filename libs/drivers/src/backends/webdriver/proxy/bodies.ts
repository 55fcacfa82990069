import type { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { brotliDecompress, unzip } from 'node:zlib';

const maxOutputLength = 100_000_000;

/** Keeps a copy of what flows by. The copy rejects if that is cut short or passes the limit. */
export function copyOf(stream: Readable, maxBytes = maxOutputLength): Promise<Buffer> {
  const copy = new Promise<Buffer>((resolve, reject) => {
    let chunks: Buffer[] = [];
    let size = 0;
    stream.on('data', (chunk: Buffer) => {
      if ((size += chunk.length) <= maxBytes) return void chunks.push(chunk);
      chunks = [];
      reject(new Error(`it is larger than ${maxBytes / 1e6} MB`));
    });
    stream.on('end', () => resolve(Buffer.concat(chunks)));
    stream.on('close', () => reject(new Error('it was cut short')));
  });
  copy.catch(() => {});
  return copy;
}

export async function decoded(
  headers: Record<string, string>,
  body: Promise<Buffer>,
): Promise<Buffer> {
  const encoding = headers['content-encoding'] ?? 'identity';
  if (encoding === 'identity') return body;
  const decode = encoding === 'br' ? promisify(brotliDecompress) : promisify(unzip);
  return decode(await body, { maxOutputLength });
}

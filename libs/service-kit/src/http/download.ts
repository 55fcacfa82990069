import type { Readable } from 'node:stream';
import contentDisposition from 'content-disposition';
import type { FastifyReply } from 'fastify';
import parseRange from 'range-parser';
import type { Blobs } from '../data/blobs.ts';

interface StoredFile {
  name: string;
  contentType: string;
  size: number;
  hash: string;
}

const shownInPlace = /^(image\/(png|jpeg|webp)|video\/webm|text\/plain|application\/json)\b/;

/** Sends a stored file. It came from a page or a user, so it is sandboxed and can't act as us. */
export async function sendStoredFile(
  reply: FastifyReply,
  blobs: Blobs,
  file: StoredFile,
): Promise<void> {
  const ranges = parseRange(file.size, reply.request.headers.range ?? '');
  const range = typeof ranges === 'number' ? undefined : ranges[0];
  const body = await blobs.open(file.hash, range);
  if (range)
    reply.code(206).header('content-range', `bytes ${range.start}-${range.end}/${file.size}`);
  await reply
    .headers({
      'content-type': file.contentType,
      'content-length': range ? range.end - range.start + 1 : file.size,
      'content-disposition': contentDisposition(file.name, {
        type: shownInPlace.test(file.contentType) ? 'inline' : 'attachment',
      }),
      'content-security-policy': "sandbox; default-src 'none'; media-src 'self'; img-src 'self'",
      'accept-ranges': 'bytes',
      'cache-control': 'private, max-age=3600',
    })
    .send(body);
}

/** Sends a file that was made for this request, to be saved. */
export async function sendMadeFile(
  reply: FastifyReply,
  {
    name,
    contentType,
    data,
  }: Pick<StoredFile, 'name' | 'contentType'> & { data: Buffer | Readable },
): Promise<void> {
  await reply
    .headers({
      'content-type': contentType,
      'content-disposition': contentDisposition(name),
      'content-security-policy': "sandbox; default-src 'none'",
    })
    .send(data);
}

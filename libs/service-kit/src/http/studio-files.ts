import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { fileURLToPath } from 'node:url';
import send from '@fastify/send';
import type { FastifyReply } from 'fastify';
import Negotiator from 'negotiator';
import { dist } from '../built-files.ts';
import { notFound } from '../errors.ts';

const folder = new URL('studio/', dist);
/** The build writes each of these in both encodings too. Browsers take Brotli only from a secure origin. */
const textTypes: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
};
const suffixes = { br: '.br', gzip: '.gz' };

function policyWith(nonce: string): string {
  return [
    "default-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob: data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    "frame-ancestors 'none'",
  ].join('; ');
}

export async function sendStudioAsset(reply: FastifyReply): Promise<void> {
  const { raw, url } = reply.request;
  const path = url.replace(/\?.*/, '');
  const textType = textTypes[extname(path)];
  const accepted = textType ? new Negotiator(raw).encodings(Object.keys(suffixes)) : [];
  const [encoding, suffix = ''] =
    Object.entries(suffixes).find(([name]) => accepted.includes(name)) ?? [];
  const { statusCode, headers, stream, type } = await send(raw, path + suffix, {
    root: fileURLToPath(folder),
    index: false,
    immutable: true,
    maxAge: '1y',
  });
  if (type !== 'file') throw notFound('file');
  reply.code(statusCode).headers(headers);
  if (textType) reply.type(textType).header('vary', 'accept-encoding');
  if (encoding) reply.header('content-encoding', encoding);
  await reply.send(stream);
}

export async function sendStudioPage(
  reply: FastifyReply,
  name: 'index' | 'console',
): Promise<void> {
  const nonce = randomBytes(16).toString('base64');
  const page = await readFile(new URL(`${name}.html`, folder), 'utf8');
  await reply
    .type('text/html; charset=utf-8')
    .headers({
      'content-security-policy': policyWith(nonce),
      'cache-control': 'no-store',
      'referrer-policy': 'same-origin',
    })
    .send(page.replaceAll('CSP_NONCE', nonce));
}

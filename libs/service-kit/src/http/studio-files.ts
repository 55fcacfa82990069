import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import send from '@fastify/send';
import type { FastifyReply } from 'fastify';
import { dist } from '../built-files.ts';
import { notFound } from '../errors.ts';

const folder = new URL('studio/', dist);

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
  const { statusCode, headers, stream, type } = await send(raw, url.replace(/\?.*/, ''), {
    root: fileURLToPath(folder),
    index: false,
    immutable: true,
    maxAge: '1y',
  });
  if (type !== 'file') throw notFound('file');
  await reply.code(statusCode).headers(headers).send(stream);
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

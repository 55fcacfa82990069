import { randomBytes } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import send from '@fastify/send';
import { notFound } from '@matinee/service-kit';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { studioFolder } from '../built-files.ts';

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

@ApiExcludeController()
@Controller()
export class StudioController {
  @Get('/assets/*')
  async asset(@Res() reply: FastifyReply): Promise<void> {
    const { raw, url } = reply.request;
    const { statusCode, headers, stream, type } = await send(raw, url.replace(/\?.*/, ''), {
      root: fileURLToPath(studioFolder),
      index: false,
      immutable: true,
      maxAge: '1y',
    });
    if (type !== 'file') throw notFound('file');
    await reply.code(statusCode).headers(headers).send(stream);
  }

  /** Every view has its own address, and the studio's router reads it. */
  @Get(['/', '/ui', '/ui/*'])
  async page(@Res() reply: FastifyReply): Promise<void> {
    const nonce = randomBytes(16).toString('base64');
    const page = await readFile(new URL('index.html', studioFolder), 'utf8');
    await reply
      .type('text/html; charset=utf-8')
      .headers({
        'content-security-policy': policyWith(nonce),
        'cache-control': 'no-store',
        'referrer-policy': 'same-origin',
      })
      .send(page.replaceAll('CSP_NONCE', nonce));
  }
}

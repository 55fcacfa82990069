import { fileURLToPath } from 'node:url';
import send from '@fastify/send';
import { notFound } from '@matinee/service-kit';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { studioFolder } from '../built-files.ts';

const policy = [
  "default-src 'self'",
  "img-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
].join('; ');
const root = fileURLToPath(studioFolder);

async function sendFile(
  reply: FastifyReply,
  path: string,
  options: send.SendOptions,
): Promise<void> {
  const { statusCode, headers, stream, type } = await send(reply.request.raw, path, {
    root,
    index: false,
    ...options,
  });
  if (type !== 'file') throw notFound('file');
  await reply
    .code(statusCode)
    .headers({ ...headers, 'content-security-policy': policy })
    .send(stream);
}

@ApiExcludeController()
@Controller()
export class StudioController {
  @Get('/assets/*')
  asset(@Res() reply: FastifyReply): Promise<void> {
    return sendFile(reply, reply.request.url.replace(/\?.*/, ''), {
      immutable: true,
      maxAge: '1y',
    });
  }

  /** Every view has its own address, and the studio's router reads it. */
  @Get(['/', '/ui', '/ui/*'])
  page(@Res() reply: FastifyReply): Promise<void> {
    return sendFile(reply, '/index.html', { maxAge: 0 });
  }
}

import { createHash } from 'node:crypto';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import { page, script, style } from './demo-page.ts';

const hashOf = (text: string): string =>
  `'sha256-${createHash('sha256').update(text).digest('base64')}'`;

// The sandbox gives the page an origin of its own, so it has neither the studio's cookie nor its storage.
const policy = [
  'sandbox allow-scripts allow-forms',
  "default-src 'none'",
  `script-src ${hashOf(script)}`,
  `style-src ${hashOf(style)}`,
  'img-src data:',
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** The small app that the demo test runs against. */
@ApiExcludeController()
@Controller()
export class DemoController {
  @Get('/demo')
  async page(@Res() reply: FastifyReply): Promise<void> {
    await reply
      .type('text/html; charset=utf-8')
      .header('content-security-policy', policy)
      .send(page);
  }
}

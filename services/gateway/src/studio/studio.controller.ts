import { sendStudioAsset, sendStudioPage } from '@matinee/service-kit';
import { Controller, Get, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';

@ApiExcludeController()
@Controller()
export class StudioController {
  @Get('/assets/*')
  asset(@Res() reply: FastifyReply): Promise<void> {
    return sendStudioAsset(reply);
  }

  /** Every view has its own address, and the studio's router reads it. */
  @Get(['/', '/ui', '/ui/*'])
  page(@Res() reply: FastifyReply): Promise<void> {
    return sendStudioPage(reply, 'index');
  }
}

import { createHash, timingSafeEqual } from 'node:crypto';
import { Controller, Get, Query, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { prometheusContentType } from 'prom-client';
import { Authenticator } from '../http/server.ts';
import { actAs, demand } from '../identity.ts';
import { Settings } from '../settings.ts';
import { Metrics } from './metrics.ts';

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** With the metrics token, a process's own. For the first admin, at the gateway, every service's. */
@ApiExcludeController()
@Controller()
export class MetricsController {
  private readonly scraper?: Buffer;

  constructor(
    private readonly metrics: Metrics,
    private readonly authenticator: Authenticator,
    settings: Settings,
  ) {
    const token = settings.get('MATINEE_METRICS_TOKEN');
    this.scraper = token === undefined ? undefined : digest(`Bearer ${token}`);
  }

  @Get('/metrics')
  async read(
    @Query('json') json: string | undefined,
    @Req() request: FastifyRequest,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    if (
      this.scraper &&
      timingSafeEqual(this.scraper, digest(request.headers.authorization ?? ''))
    ) {
      return reply
        .type(prometheusContentType)
        .send(await this.metrics.asText({ withPeers: false }));
    }
    const identity = await this.authenticator.identify(request);
    demand('operate', identity);
    if (json !== undefined) return reply.send(await this.metrics.asJson());
    return reply
      .type(prometheusContentType)
      .send(await actAs(identity, () => this.metrics.asText({ withPeers: true })));
  }
}

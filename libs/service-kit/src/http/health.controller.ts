import { Controller, Get, Query } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { unavailable } from '../errors.ts';
import { Lifecycle } from '../lifecycle.ts';
import { done, type Done } from './route.ts';

@ApiExcludeController()
@Controller()
export class HealthController {
  constructor(private readonly lifecycle: Lifecycle) {}

  @Get('/healthz')
  alive(): Done {
    return done;
  }

  /** With `?self`, for a load balancer: another service's outage, or a full disk, mustn't take this one out. */
  @Get('/readyz')
  async ready(@Query('self') self?: string): Promise<Done> {
    const missing = await this.lifecycle.missing({ all: self === undefined });
    if (missing.length > 0) throw unavailable(`Waiting for ${missing.join(', ')}`);
    return done;
  }
}

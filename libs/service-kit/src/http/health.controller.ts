import { Controller, Get } from '@nestjs/common';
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

  @Get('/readyz')
  async ready(): Promise<Done> {
    const missing = await this.lifecycle.missing();
    if (missing.length > 0) throw unavailable(`Waiting for ${missing.join(', ')}`);
    return done;
  }
}

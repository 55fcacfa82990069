import { currentIdentity, forbidden, notFound, Route } from '@matinee/service-kit';
import { Controller, Param } from '@nestjs/common';
import { Demand, type PoolDemand, poolDemandSchema } from './demand.ts';

@Controller()
export class PoolsController {
  constructor(private readonly demand: Demand) {}

  @Route('GET', '/pools/:name', {
    name: 'getPoolDemand',
    summary: "Counts a pool's jobs, for an autoscaler",
    permission: 'join',
    reply: poolDemandSchema,
  })
  async get(@Param('name') name: string): Promise<PoolDemand> {
    if (!currentIdentity().global)
      throw forbidden("A pool counts every namespace's jobs, so this needs a shared runner token");
    const pool = (await this.demand.ofPools()).find((declared) => declared.name === name);
    if (!pool) throw notFound(`pool "${name}"`);
    return pool;
  }
}

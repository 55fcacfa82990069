import { Module } from '@nestjs/common';
import { DevicesModule } from '../devices/devices.module.ts';
import { PoolsModule } from '../pools/pools.module.ts';
import { RunnersModule } from '../runners/runners.module.ts';
import { AgentWorkers } from './agent-workers.ts';
import { GridGauges } from './gauges.ts';
import { GridRpc } from './grid.rpc.ts';
import { Leases } from './leases.ts';
import { QueueController } from './queue.controller.ts';
import { Queue } from './queue.ts';
import { QuotasController } from './quotas.controller.ts';
import { Sweeper } from './sweeper.ts';
import { WaitingJobs } from './waiting-jobs.ts';

@Module({
  imports: [RunnersModule, DevicesModule, PoolsModule],
  controllers: [QueueController, QuotasController, GridRpc],
  providers: [Queue, Leases, AgentWorkers, WaitingJobs, Sweeper, GridGauges],
  exports: [Leases],
})
export class QueueModule {}

import { GridService, RunnerLinkService } from '@matinee/contracts';
import {
  behindGateway,
  connectedBus,
  DurableEvents,
  MetricsController,
  migratedPostgres,
  Outbox,
  type Service,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { DeviceLeasesController } from './devices/device-leases.controller.ts';
import { DeviceLeases } from './devices/device-leases.ts';
import { GridGauges } from './grid-gauges.ts';
import { GridSettings } from './grid-settings.ts';
import { Demand } from './pools/demand.ts';
import { PoolsController } from './pools/pools.controller.ts';
import { AgentWorkers } from './queue/agent-workers.ts';
import { GridRpc } from './queue/grid.rpc.ts';
import { Leases } from './queue/leases.ts';
import { QueueController } from './queue/queue.controller.ts';
import { Queue } from './queue/queue.ts';
import { QuotasController } from './queue/quotas.controller.ts';
import { Sweeper } from './queue/sweeper.ts';
import { WaitingJobs } from './queue/waiting-jobs.ts';
import { Dispatcher } from './runners/dispatcher.ts';
import { RunnerRegistry } from './runners/runner-registry.ts';
import { RunnerLinkRpc } from './runners/runner-link.rpc.ts';
import { RunnersController } from './runners/runners.controller.ts';

export { RunnerRegistry };

export const gridService: Service = {
  name: 'grid',
  module: import.meta.url,
  rpc: [GridService, RunnerLinkService],
  controllers: [
    MetricsController,
    QueueController,
    QuotasController,
    GridRpc,
    RunnerLinkRpc,
    RunnersController,
    PoolsController,
    DeviceLeasesController,
  ],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    Database,
    DurableEvents,
    Outbox,
    GridSettings,
    Queue,
    Leases,
    AgentWorkers,
    WaitingJobs,
    Sweeper,
    RunnerRegistry,
    Dispatcher,
    Demand,
    DeviceLeases,
    GridGauges,
  ],
};

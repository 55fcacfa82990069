import { GridService, RunnerLinkService } from '@matinee/contracts';
import {
  behindGateway,
  connectedBus,
  DurableEvents,
  Outbox,
  type Service,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { DevicesModule } from './devices/devices.module.ts';
import { GridSettings } from './grid-settings.ts';
import { LinkModule } from './link/link.module.ts';
import { PoolsModule } from './pools/pools.module.ts';
import { QueueModule } from './queue/queue.module.ts';
import { RunnersModule } from './runners/runners.module.ts';

export { RunnerRegistry } from './runners/runner-registry.ts';

export const gridService: Service = {
  name: 'grid',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  rpc: [GridService, RunnerLinkService],
  features: [RunnersModule, DevicesModule, PoolsModule, QueueModule, LinkModule],
  providers: [behindGateway, connectedBus, Database, DurableEvents, Outbox, GridSettings],
};

import { CompanionService, StorageService } from '@matinee/contracts';
import {
  Blobs,
  connectedBus,
  DurableEvents,
  Outbox,
  Reclaimer,
  RecordingsClient,
  Sealer,
  type Service,
  StorageRpc,
} from '@matinee/service-kit';
import { ClipsController } from './clips/clips.controller.ts';
import { Database } from './database.ts';
import { Devices } from './devices/devices.ts';
import { InstallsController } from './installs/installs.controller.ts';
import { JobFinisher } from './jobs/job-finisher.ts';
import { Jobs } from './jobs/jobs.ts';
import { LoadController } from './load/load.controller.ts';
import { PresenceModule } from './presence/presence.module.ts';
import { QueuesModule } from './queues/queues.module.ts';
import { RelayModule } from './relay/relay.module.ts';
import { ReportsModule } from './reports/reports.module.ts';
import { RunsModule } from './runs/runs.module.ts';

export { Addresses as PairingAddresses } from './pairing/addresses.ts';

export const companionService: Service = {
  name: 'companion',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  rpc: [CompanionService, StorageService],
  // The other features come in through these.
  features: [PresenceModule, QueuesModule, RelayModule, ReportsModule, RunsModule],
  controllers: [StorageRpc, ClipsController, InstallsController, LoadController],
  providers: [
    connectedBus,
    Database,
    Sealer,
    Blobs,
    Reclaimer,
    DurableEvents,
    Outbox,
    RecordingsClient,
    Devices,
    Jobs,
    JobFinisher,
  ],
};

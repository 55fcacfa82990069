import { SessionsService } from '@matinee/contracts';
import {
  behindGateway,
  connectedBus,
  DurableEvents,
  GridClient,
  JobChannel,
  RecordingsClient,
  Sealer,
  type Service,
} from '@matinee/service-kit';
import { CommandsModule } from './commands/commands.module.ts';
import { Database } from './database.ts';
import { LiveModule } from './live/live.module.ts';
import { RecordingModule } from './recording/recording.module.ts';
import { SessionsRpc } from './sessions.rpc.ts';
import { SignInsModule } from './sign-ins/sign-ins.module.ts';
import { SnapshotsModule } from './snapshots/snapshots.module.ts';
import { Sessions } from './store/sessions.ts';
import { TrafficModule } from './traffic/traffic.module.ts';

export const sessionsService: Service = {
  name: 'sessions',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  rpc: [SessionsService],
  features: [
    LiveModule,
    CommandsModule,
    RecordingModule,
    SignInsModule,
    SnapshotsModule,
    TrafficModule,
  ],
  controllers: [SessionsRpc],
  providers: [
    behindGateway,
    connectedBus,
    Database,
    DurableEvents,
    JobChannel,
    Sealer,
    GridClient,
    RecordingsClient,
    Sessions,
  ],
};

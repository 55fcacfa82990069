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
import { Database } from './database.ts';
import { AttemptsController } from './live/attempts.controller.ts';
import { ChecksController } from './live/checks.controller.ts';
import { CommandsController } from './live/commands.controller.ts';
import { Commands } from './live/commands.ts';
import { Endings } from './live/endings.ts';
import { Launcher } from './live/launcher.ts';
import { PilotController } from './live/pilot.controller.ts';
import { Replays } from './live/replays.ts';
import { SessionStreams } from './live/session-streams.ts';
import { SessionsController } from './live/sessions.controller.ts';
import { Sessions } from './live/sessions.ts';
import { RecordingController } from './recording/recording.controller.ts';
import { Recordings } from './recording/recordings.ts';
import { Saving } from './recording/saving.ts';
import { SessionsRpc } from './sessions.rpc.ts';
import { SignInsController } from './sign-ins/sign-ins.controller.ts';
import { SignIns } from './sign-ins/sign-ins.ts';
import { SnapshotsController } from './snapshots/snapshots.controller.ts';
import { Snapshots } from './snapshots/snapshots.ts';
import { TrafficPoliciesController } from './traffic/traffic-policies.controller.ts';
import { TrafficPolicies } from './traffic/traffic-policies.ts';

export const sessionsService: Service = {
  name: 'sessions',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  rpc: [SessionsService],
  controllers: [
    SessionsController,
    CommandsController,
    ChecksController,
    PilotController,
    RecordingController,
    SignInsController,
    SnapshotsController,
    TrafficPoliciesController,
    AttemptsController,
    SessionsRpc,
  ],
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
    Launcher,
    Commands,
    Endings,
    Replays,
    SessionStreams,
    Recordings,
    Saving,
    SignIns,
    Snapshots,
    TrafficPolicies,
  ],
};

import { StorageService } from '@matinee/contracts';
import {
  Authenticator,
  Blobs,
  connectedBus,
  MetricsController,
  migratedPostgres,
  Reclaimer,
  RecordingsClient,
  Sealer,
  type Service,
  Signer,
  StorageRpc,
} from '@matinee/service-kit';
import { ClipsController } from './clips/clips.controller.ts';
import { Clips } from './clips/clips.ts';
import { Database } from './database.ts';
import { DeviceAuthenticator } from './devices/device-authenticator.ts';
import { DevicesController } from './devices/devices.controller.ts';
import { Devices } from './devices/devices.ts';
import { PresenceController } from './devices/presence.controller.ts';
import { Presence } from './devices/presence.ts';
import { LoadTests } from './load/load-tests.ts';
import { LoadController } from './load/load.controller.ts';
import { AddressesController } from './pairing/addresses.controller.ts';
import { Addresses } from './pairing/addresses.ts';
import { PairingWindow } from './pairing/pairing-window.ts';
import { PairingController } from './pairing/pairing.controller.ts';
import { Endings } from './queues/endings.ts';
import { Jobs } from './queues/jobs.ts';
import { Polls } from './queues/polls.ts';
import { QueuesController } from './queues/queues.controller.ts';
import { Attachments } from './relay/attachments.ts';
import { Bridges } from './relay/bridges.ts';
import { RelayController } from './relay/relay.controller.ts';
import { AudioWindow } from './remote/audio-window.ts';
import { CaptureController } from './remote/capture.controller.ts';
import { Commands } from './remote/commands.ts';
import { Mirror } from './remote/mirror.ts';
import { RemoteController } from './remote/remote.controller.ts';
import { CrashesController } from './reports/crashes.controller.ts';
import { Expiry } from './reports/expiry.ts';
import { OutcomesController } from './reports/outcomes.controller.ts';
import { UsageController } from './reports/usage.controller.ts';
import { InstallsController } from './runs/installs.controller.ts';
import { RunsController } from './runs/runs.controller.ts';

export { Addresses as PairingAddresses };

export const companionService: Service = {
  name: 'companion',
  module: import.meta.url,
  rpc: [StorageService],
  controllers: [
    MetricsController,
    StorageRpc,
    ClipsController,
    DevicesController,
    PresenceController,
    LoadController,
    AddressesController,
    PairingController,
    QueuesController,
    RelayController,
    CaptureController,
    RemoteController,
    CrashesController,
    OutcomesController,
    UsageController,
    InstallsController,
    RunsController,
  ],
  providers: [
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    { provide: Authenticator, useClass: DeviceAuthenticator },
    Signer,
    Sealer,
    Blobs,
    Reclaimer,
    RecordingsClient,
    Clips,
    Database,
    Devices,
    Presence,
    LoadTests,
    Addresses,
    PairingWindow,
    Endings,
    Jobs,
    Polls,
    Attachments,
    Bridges,
    AudioWindow,
    Commands,
    Mirror,
    Expiry,
  ],
};

import {
  behindGateway,
  connectedBus,
  MetricsController,
  migratedPostgres,
  RunsClient,
  Sealer,
  type Service,
} from '@matinee/service-kit';
import { AdviceController } from './advice/advice.controller.ts';
import { Advice } from './advice/advice.ts';
import { Database } from './database.ts';
import { Models } from './models/models.ts';
import { ProfilesController } from './models/profiles.controller.ts';
import { Profiles } from './models/profiles.ts';
import { ModelTransport } from './models/transport.ts';
import { Vision } from './models/vision.ts';
import { Peers } from './peers.ts';

export { ModelTransport };

export const agentService: Service = {
  name: 'agent',
  controllers: [MetricsController, ProfilesController, AdviceController],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    Database,
    Sealer,
    RunsClient,
    Peers,
    Profiles,
    ModelTransport,
    Models,
    Vision,
    Advice,
  ],
};

import {
  behindGateway,
  connectedBus,
  DurableEvents,
  RecordingsClient,
  RunsClient,
  type Service,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { OutcomesModule } from './outcomes/outcomes.module.ts';
import { StatisticsModule } from './statistics/statistics.module.ts';

export const triageService: Service = {
  name: 'triage',
  module: import.meta.url,
  migrations: new URL('../migrations', import.meta.url),
  features: [StatisticsModule, OutcomesModule],
  providers: [behindGateway, connectedBus, Database, DurableEvents, RecordingsClient, RunsClient],
};

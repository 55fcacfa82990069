import {
  behindGateway,
  connectedBus,
  DurableEvents,
  MetricsController,
  migratedPostgres,
  RecordingsClient,
  RunsClient,
  type Service,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { Diagnoses } from './intake/diagnoses.ts';
import { Intake } from './intake/intake.ts';
import { Statistics } from './reading/statistics.ts';
import { TriageController } from './reading/triage.controller.ts';

export const triageService: Service = {
  name: 'triage',
  module: import.meta.url,
  controllers: [MetricsController, TriageController],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    connectedBus,
    Database,
    DurableEvents,
    RecordingsClient,
    RunsClient,
    Diagnoses,
    Intake,
    Statistics,
  ],
};

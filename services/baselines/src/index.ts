import { BaselinesService, StorageService } from '@matinee/contracts';
import {
  behindGateway,
  Blobs,
  MetricsController,
  migratedPostgres,
  RecordingsClient,
  Reclaimer,
  type Service,
  StorageRpc,
} from '@matinee/service-kit';
import { Database } from './database.ts';
import { BaselinesRpc } from './keeping/baselines.rpc.ts';
import { Branches } from './keeping/branches.ts';
import { Images } from './keeping/images.ts';
import { Ledger } from './keeping/ledger.ts';
import { MockupsController } from './keeping/mockups.controller.ts';
import { Sweeper } from './keeping/sweeper.ts';
import { Tests } from './keeping/tests.ts';
import { BaselinesController } from './review/baselines.controller.ts';
import { Decisions } from './review/decisions.ts';
import { ReviewController } from './review/review.controller.ts';
import { Views } from './review/views.ts';

export const baselinesService: Service = {
  name: 'baselines',
  module: import.meta.url,
  rpc: [BaselinesService, StorageService],
  controllers: [
    MetricsController,
    StorageRpc,
    BaselinesController,
    MockupsController,
    ReviewController,
    BaselinesRpc,
  ],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    Database,
    Blobs,
    Reclaimer,
    RecordingsClient,
    Branches,
    Images,
    Ledger,
    Tests,
    Decisions,
    Views,
    Sweeper,
  ],
};

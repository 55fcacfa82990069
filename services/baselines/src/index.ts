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
import { ReviewModule } from './review/review.module.ts';
import { StoreModule } from './store/store.module.ts';

export const baselinesService: Service = {
  name: 'baselines',
  module: import.meta.url,
  rpc: [BaselinesService, StorageService],
  features: [ReviewModule, StoreModule],
  controllers: [MetricsController, StorageRpc],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    Database,
    Blobs,
    Reclaimer,
    RecordingsClient,
  ],
};

import { BaselinesService, StorageService } from '@matinee/contracts';
import {
  behindGateway,
  Blobs,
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
  migrations: new URL('../migrations', import.meta.url),
  rpc: [BaselinesService, StorageService],
  features: [ReviewModule, StoreModule],
  controllers: [StorageRpc],
  providers: [behindGateway, Database, Blobs, Reclaimer, RecordingsClient],
};

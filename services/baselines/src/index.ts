import {
  behindGateway,
  MetricsController,
  migratedPostgres,
  type Service,
} from '@matinee/service-kit';
import { Database } from './database.ts';

export const baselinesService: Service = {
  name: 'baselines',
  controllers: [MetricsController],
  providers: [
    ...behindGateway,
    migratedPostgres(new URL('../migrations', import.meta.url)),
    Database,
  ],
};

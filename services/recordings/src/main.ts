import { runService } from '@matinee/service-kit';
import { recordingsService } from './index.ts';

await runService(recordingsService);

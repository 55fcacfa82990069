import { runService } from '@matinee/service-kit';
import { companionService } from './index.ts';

await runService(companionService);

import { runService } from '@matinee/service-kit';
import { runnerService } from './index.ts';

await runService(runnerService);

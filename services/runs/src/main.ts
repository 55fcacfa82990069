import { runService } from '@matinee/service-kit';
import { runsService } from './index.ts';

await runService(runsService);

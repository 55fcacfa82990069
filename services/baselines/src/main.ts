import { runService } from '@matinee/service-kit';
import { baselinesService } from './index.ts';

await runService(baselinesService);

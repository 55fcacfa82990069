import { runService } from '@matinee/service-kit';
import { triageService } from './index.ts';

await runService(triageService);

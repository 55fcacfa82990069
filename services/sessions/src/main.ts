import { runService } from '@matinee/service-kit';
import { sessionsService } from './index.ts';

await runService(sessionsService);

import { runService } from '@matinee/service-kit';
import { agentService } from './index.ts';

await runService(agentService);

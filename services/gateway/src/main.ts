import { runService } from '@matinee/service-kit';
import { gatewayService } from './index.ts';

await runService(gatewayService);

import { runService } from '@matinee/service-kit';
import { gridService } from './index.ts';

await runService(gridService);

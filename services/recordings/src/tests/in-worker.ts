import { workerTasks } from '@matinee/service-kit';
import type * as tasks from './tests.tasks.ts';

export const inWorker = workerTasks<typeof tasks>(new URL('tests.tasks.ts', import.meta.url));

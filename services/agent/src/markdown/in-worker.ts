import { workerTasks } from '@matinee/service-kit';
import type * as tasks from './parsing.tasks.ts';

export const inWorker = workerTasks<typeof tasks>(new URL('parsing.tasks.ts', import.meta.url));

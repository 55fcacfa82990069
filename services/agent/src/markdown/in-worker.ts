import { workerTasks } from '@matinee/service-kit';
import type * as tasks from './scene.tasks.ts';

export const inWorker = workerTasks<typeof tasks>(new URL('scene.tasks.ts', import.meta.url));

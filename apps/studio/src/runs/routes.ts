import { runStatuses } from '@matinee/results';
import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { studioRoute } from '../frame/routes.tsx';

const text = z.string().min(1).optional().catch(undefined);
const status = z.enum(runStatuses).optional().catch(undefined);

export const runRoutes = [
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'runs',
    validateSearch: z.object({
      status,
      search: text,
      test: text,
      engine: text,
      environment: text,
      branch: text,
      cursor: text,
    }),
    component: lazyRouteComponent(() => import('./runs-page.tsx'), 'RunsPage'),
  }),
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'runs/uitest/$runId/report',
    // A run takes `step` and `try`, and a batch takes `view`, `status` and `cursor`.
    validateSearch: z.object({
      step: text,
      try: z.coerce.number<number>().int().min(1).optional().catch(undefined),
      view: z.literal('list').optional().catch(undefined),
      status,
      cursor: text,
    }),
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('./task-page.tsx'), 'TaskPage'),
  }),
] as const;

import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { studioRoute } from '../frame/routes.tsx';

const text = z.string().min(1).optional().catch(undefined);

export const triageRoutes = [
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'triage',
    validateSearch: z.object({
      tab: z.enum(['causes', 'quarantine']).optional().catch(undefined),
      days: z.coerce.number<number>().int().min(1).max(365).optional().catch(undefined),
      engine: text,
      environment: text,
      branch: text,
      signature: text,
    }),
    component: lazyRouteComponent(() => import('./triage-page.tsx'), 'TriagePage'),
  }),
] as const;

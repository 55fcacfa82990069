import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;
const text = z.string().min(1).optional().catch(undefined);

export const visualRoutes = [
  createRoute({
    getParentRoute,
    path: 'visual',
    // `baseline` is a pending one, whose change is shown.
    validateSearch: z.object({ branch: text, baseline: text }),
    component: lazyRouteComponent(() => import('./review-page.tsx'), 'ReviewPage'),
  }),
  createRoute({
    getParentRoute,
    path: 'visual/tests/$testId',
    component: lazyRouteComponent(() => import('./manager.tsx'), 'ManagerPage'),
  }),
] as const;

import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { pageRoute, studioRoute } from '../frame/routes.tsx';

const text = z.string().min(1).optional().catch(undefined);

export const visualRoutes = [
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'visual',
    // `baseline` is a pending one, whose change is shown.
    validateSearch: z.object({ branch: text, baseline: text }),
    component: lazyRouteComponent(() => import('./review-page.tsx'), 'ReviewPage'),
  }),
  pageRoute('visual/tests/$testId', () => import('./baseline-manager.tsx'), 'ManagerPage'),
] as const;

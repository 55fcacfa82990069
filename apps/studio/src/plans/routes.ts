import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { pageRoute, studioRoute } from '../frame/routes.tsx';

export const planRoutes = [
  pageRoute('plans', () => import('./plans-page.tsx'), 'PlansPage'),
  pageRoute('plans/new', () => import('./editor.tsx'), 'NewPlan'),
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'plans/$planId',
    validateSearch: z.object({ cursor: z.string().optional() }),
    component: lazyRouteComponent(() => import('./plan-page.tsx'), 'PlanPage'),
  }),
  pageRoute('plans/$planId/edit', () => import('./editor.tsx'), 'EditPlan'),
] as const;

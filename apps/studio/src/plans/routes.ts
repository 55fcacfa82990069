import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const planRoutes = [
  createRoute({
    getParentRoute,
    path: 'plans',
    component: lazyRouteComponent(() => import('./plans-page.tsx'), 'PlansPage'),
  }),
  createRoute({
    getParentRoute,
    path: 'plans/new',
    component: lazyRouteComponent(() => import('./editor.tsx'), 'NewPlan'),
  }),
  createRoute({
    getParentRoute,
    path: 'plans/$planId',
    validateSearch: z.object({ cursor: z.string().optional() }),
    component: lazyRouteComponent(() => import('./plan-page.tsx'), 'PlanPage'),
  }),
  createRoute({
    getParentRoute,
    path: 'plans/$planId/edit',
    component: lazyRouteComponent(() => import('./editor.tsx'), 'EditPlan'),
  }),
] as const;

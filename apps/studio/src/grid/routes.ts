import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

export const gridRoutes = [
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'grid',
    component: lazyRouteComponent(() => import('./grid-page.tsx'), 'GridPage'),
  }),
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'grid/phones/$id',
    component: lazyRouteComponent(() => import('./phones/phone-page.tsx'), 'PhonePage'),
  }),
] as const;

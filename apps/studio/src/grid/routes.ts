import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

export const gridRoutes = [
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'grid',
    component: lazyRouteComponent(() => import('./grid-page.tsx'), 'GridPage'),
  }),
] as const;

import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { z } from 'zod';
import { studioRoute } from '../frame/routes.tsx';

export const recorderRoutes = [
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'record',
    // With `test`, its first `upTo` steps are replayed, and recording goes on from there.
    validateSearch: z.object({
      url: z.string().optional(),
      test: z.string().optional(),
      upTo: z.coerce.number<number>().int().min(0).optional().catch(undefined),
    }),
    component: lazyRouteComponent(() => import('./launcher.tsx'), 'Launcher'),
  }),
  createRoute({
    getParentRoute: () => studioRoute,
    path: 'record/$sessionId',
    remountDeps: ({ params }) => params,
    component: lazyRouteComponent(() => import('./recorder.tsx'), 'Recorder'),
  }),
] as const;

import { createRoute } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const runRoutes = [
  createRoute({ getParentRoute, path: 'runs' }),
  createRoute({ getParentRoute, path: 'runs/uitest/$runId/report' }),
] as const;

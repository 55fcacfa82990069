import { createRoute } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const testRoutes = [
  createRoute({ getParentRoute, path: 'tests' }),
  createRoute({ getParentRoute, path: 'tests/$testId' }),
] as const;

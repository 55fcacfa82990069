import { createRoute } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const recorderRoutes = [
  createRoute({ getParentRoute, path: 'record' }),
  createRoute({ getParentRoute, path: 'record/$sessionId' }),
] as const;

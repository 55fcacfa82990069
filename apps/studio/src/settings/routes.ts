import { createRoute } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const settingsRoutes = [createRoute({ getParentRoute, path: 'settings' })] as const;

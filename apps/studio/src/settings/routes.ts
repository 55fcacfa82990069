import { createRoute, lazyRouteComponent, redirect } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const settingsRoutes = [
  createRoute({
    getParentRoute,
    path: 'settings',
    beforeLoad: (): void =>
      void redirect({ to: '/ui/settings/environments', replace: true, throw: true }),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/environments',
    component: lazyRouteComponent(() => import('./environments.tsx'), 'Environments'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/secrets',
    component: lazyRouteComponent(() => import('./secrets.tsx'), 'Secrets'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/files',
    component: lazyRouteComponent(() => import('./files.tsx'), 'Files'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/sign-ins',
    component: lazyRouteComponent(() => import('./sign-ins.tsx'), 'SignIns'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/android',
    component: lazyRouteComponent(() => import('../android/settings.tsx'), 'AndroidSettings'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/notifications',
    component: lazyRouteComponent(
      () => import('../notifications/notifications.tsx'),
      'Notifications',
    ),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/models',
    component: lazyRouteComponent(() => import('./models.tsx'), 'Models'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/tokens',
    component: lazyRouteComponent(() => import('./tokens.tsx'), 'Tokens'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/retention',
    component: lazyRouteComponent(() => import('./retention.tsx'), 'Retention'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/quotas',
    component: lazyRouteComponent(() => import('./quotas.tsx'), 'Quotas'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/members',
    component: lazyRouteComponent(() => import('./members.tsx'), 'Members'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/audit-log',
    component: lazyRouteComponent(() => import('./audit-log.tsx'), 'AuditLog'),
  }),
  createRoute({
    getParentRoute,
    path: 'settings/accounts',
    component: lazyRouteComponent(() => import('./accounts.tsx'), 'Accounts'),
  }),
] as const;

import { createRoute, lazyRouteComponent } from '@tanstack/react-router';
import { studioRoute } from '../frame/routes.tsx';

const getParentRoute = (): typeof studioRoute => studioRoute;

export const agentRoutes = [
  createRoute({
    getParentRoute,
    path: 'agent',
    component: lazyRouteComponent(() => import('./new-chat.tsx'), 'NewChat'),
  }),
  createRoute({
    getParentRoute,
    path: 'agent/files/$fileId',
    component: lazyRouteComponent(() => import('./file-page.tsx'), 'FilePage'),
  }),
  createRoute({
    getParentRoute,
    path: 'agent/conversations/$conversationId',
    component: lazyRouteComponent(() => import('./conversation-page.tsx'), 'ConversationPage'),
  }),
] as const;

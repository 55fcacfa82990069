import { pageRoute } from '../frame/routes.tsx';

export const agentRoutes = [
  pageRoute('agent', () => import('./new-chat.tsx'), 'NewChat'),
  pageRoute('agent/files/$fileId', () => import('./file-page.tsx'), 'FilePage'),
  pageRoute(
    'agent/conversations/$conversationId',
    () => import('./conversation-page.tsx'),
    'ConversationPage',
  ),
] as const;

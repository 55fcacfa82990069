import { createRouter, stringifySearchWith } from '@tanstack/react-router';
import { Compass } from 'lucide-react';
import { agentRoutes } from '../agent/routes.ts';
import { gridRoutes } from '../grid/routes.ts';
import { planRoutes } from '../plans/routes.ts';
import { recorderRoutes } from '../recorder/routes.ts';
import { runRoutes } from '../runs/routes.ts';
import { settingsRoutes } from '../settings/routes.ts';
import { EmptyState, Failure, Loading } from '../shared/page.tsx';
import { testRoutes } from '../tests/routes.ts';
import { triageRoutes } from '../triage/routes.ts';
import { visualRoutes } from '../visual/routes.ts';
import {
  homeRoute,
  linkRoutes,
  rootRoute,
  signInRoute,
  studioHomeRoute,
  studioRoute,
} from './routes.tsx';

export const router = createRouter({
  routeTree: rootRoute.addChildren([
    homeRoute,
    signInRoute,
    ...linkRoutes,
    studioRoute.addChildren([
      studioHomeRoute,
      ...testRoutes,
      ...recorderRoutes,
      ...agentRoutes,
      ...planRoutes,
      ...runRoutes,
      ...triageRoutes,
      ...visualRoutes,
      ...gridRoutes,
      ...settingsRoutes,
    ]),
  ]),
  // Every search parameter is plain text, so a search for "123" or "true" stays one.
  parseSearch: (search) => Object.fromEntries(new URLSearchParams(search)),
  stringifySearch: stringifySearchWith(String),
  defaultPreload: 'intent',
  defaultPendingComponent: Loading,
  defaultErrorComponent: ({ error }) => <Failure error={error} retry={() => location.reload()} />,
  defaultNotFoundComponent: () => (
    <EmptyState
      icon={Compass}
      title="There is no such page"
      text="Check the address, or choose a section on the left."
    />
  ),
});

declare module '@tanstack/react-router' {
  interface Register {
    router: typeof router;
  }
}

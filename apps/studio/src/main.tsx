import './shared/csp.ts';
import { RouterProvider } from '@tanstack/react-router';
import { mount } from './frame/mount.tsx';
import { router } from './frame/router.tsx';
import { queryClient } from './shared/api.ts';

// The router would fetch the page's code only after the server has said who is signed in.
for (const route of router.getMatchedRoutes(location.pathname)[0])
  void router.loadRouteChunk(route);

mount(queryClient, <RouterProvider router={router} />);

import './shared/csp.ts';
import { RouterProvider } from '@tanstack/react-router';
import { mount } from './frame/mount.tsx';
import { router } from './frame/router.tsx';
import { queryClient } from './shared/api.ts';

mount(queryClient, <RouterProvider router={router} />);

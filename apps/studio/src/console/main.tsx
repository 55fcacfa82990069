import '../shared/csp.ts';
import { QueryClient } from '@tanstack/react-query';
import { mount } from '../frame/mount.tsx';
import { RunnerConsole } from './runner-console.tsx';

mount(
  new QueryClient({
    defaultOptions: {
      queries: { networkMode: 'always', retry: false },
      mutations: { networkMode: 'always' },
    },
  }),
  <RunnerConsole />,
);

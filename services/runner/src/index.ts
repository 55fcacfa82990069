import type { Service } from '@matinee/service-kit';
import { Attempts } from './link/attempts.ts';
import { GridLink } from './link/grid-link.ts';
import { RunnerSettings } from './runner-settings.ts';
import { Workshop } from './work/workshop.ts';

export const runnerService: Service = {
  name: 'runner',
  controllers: [],
  providers: [RunnerSettings, Workshop, Attempts, GridLink],
};

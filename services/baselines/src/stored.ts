import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'baselines',
  migrations: new URL('../migrations', import.meta.url),
};

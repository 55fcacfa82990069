import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'grid',
  migrations: new URL('../migrations', import.meta.url),
  unused: { runners: 'true', turns: 'true' },
  afterRestore: 'TRUNCATE jobs, runners, outbox',
};

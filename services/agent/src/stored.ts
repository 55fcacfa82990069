import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'agent',
  migrations: new URL('../migrations', import.meta.url),
  sealed: { profiles: `'model key ' || id` },
  // A job ends a conversation that it finds already running, and doesn't run it again.
  afterRestore: `
    UPDATE conversations SET "hasGridOrder" = true, status = replace(status, 'queued', 'running')
    WHERE "jobId" IS NOT NULL`,
};

import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'agent',
  migrations: new URL('../migrations', import.meta.url),
  sealed: { profiles: `'model key ' || id` },
  // The sweep then ends them, as it does for a replica that is gone.
  afterRestore: `
    UPDATE conversations SET status = 'running', "seenAt" = 'epoch'
    WHERE status IN ('queued', 'running')`,
};

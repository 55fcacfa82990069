import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'sessions',
  migrations: new URL('../migrations', import.meta.url),
  sealed: { sign_ins: `'sign-in ' || id`, snapshots: `'device snapshot ' || id` },
  afterRestore: `
    UPDATE sessions SET status = 'ended', "endReason" = 'Matinee was restored from a backup. Its recording is kept.'
    WHERE status <> 'ended'`,
};

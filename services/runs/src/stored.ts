import type { Stored } from '@matinee/service-kit/stored';

// An unfinished try is given up as the grid would, so it ends by the one way that all tries do.
// The newest verdicts are announced again, as their events may have been in the broker alone.
const afterRestore = `
  UPDATE runs SET "cancelRequested" = true, held = false WHERE status IN ('queued', 'running');
  UPDATE tries SET "gridOrder" = NULL WHERE "gridOrder" IS NOT NULL;
  INSERT INTO outbox (id, name, payload)
    SELECT gen_random_uuid(), 'run-abandoned', json_build_object('namespace', namespace, 'event',
      json_build_object('jobId', id, 'reason', 'Matinee was restored from a backup'))
    FROM tries WHERE status IN ('queued', 'running');
  INSERT INTO outbox (id, name, payload)
    SELECT gen_random_uuid(), 'run-finished', json_build_object('namespace', namespace, 'event',
      json_build_object('runId', id, 'batchId', "batchId", 'uiTestId', "uiTestId", 'status', status, 'engine', engine))
    FROM runs WHERE "finishedAt" > (SELECT max("finishedAt") FROM runs) - interval '5 minutes';
  UPDATE deliveries SET status = 'failed', "dueAt" = NULL, detail = 'Matinee was restored from a backup'
    WHERE status = 'pending'`;

export const stored: Stored = {
  schema: 'runs',
  migrations: new URL('../migrations', import.meta.url),
  sealed: {
    channels: `'notification channel ' || id`,
    plan_sign_ins: `'sign-in of plan run ' || "batchId" || '/' || environment`,
  },
  afterRestore,
};

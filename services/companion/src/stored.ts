import type { Stored } from '@matinee/service-kit/stored';

export const stored: Stored = {
  schema: 'companion',
  migrations: new URL('../migrations', import.meta.url),
  sealed: { jobs: `'phone job ' || id`, load_tests: `'load test ' || id` },
  afterRestore: `
    UPDATE jobs SET status = 'broken', sealed = NULL, "finishedAt" = now(), result = '{"error":"Matinee was restored from a backup"}'
    WHERE status IN ('queued', 'running');
    UPDATE devices SET present = false, "bridgeId" = NULL, "bridgeUntil" = NULL, "listeningUntil" = NULL;
    DELETE FROM audio_chunks;
    DELETE FROM pairings`,
};

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Platform } from '../platform/support/platform.ts';
import { launchService } from '../platform/support/separate-services.ts';

/** One more process of the service beside a platform's own. A phone can call it with no gateway. */
export async function startReplica(platform: Platform, env = {}) {
  const read = (name: string) => readFileSync(join(platform.data, name), 'utf8');
  const keys = JSON.parse(read('keys.json'));
  const replica = launchService('companion', {
    MATINEE_DATABASE_URL: platform.databaseUrl(),
    MATINEE_NATS_URL: /127\.0\.0\.1:\d+/.exec(read('nats.conf'))[0],
    MATINEE_NATS_TOKEN: keys.broker,
    MATINEE_SERVICE_KEY: keys.service,
    MATINEE_PII_ENCRYPTION_KEY: keys.encryption,
    MATINEE_BLOB_DIR: join(platform.data, 'blobs'),
    MATINEE_RECORDINGS_GRPC: `127.0.0.1:${platform.servicePorts().recordings.grpcPort}`,
    ...env,
  });
  const { httpPort } = JSON.parse((await replica.printed(/.*"Listening"\}/))[0]);
  return {
    url: `http://127.0.0.1:${httpPort}`,
    stop: async () => {
      await replica.stop();
    },
  };
}

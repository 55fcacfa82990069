import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { startNats, startPostgres } from '@matinee/local-servers';
import { apiAt } from '@matinee/testing/api';
import { DataFolder } from '../../../apps/cli/src/up/data-folder.ts';
import { adminToken } from './platform.ts';
import { launch, type Launched, root, scratchFolder } from './processes.ts';

export const launchService = (name: string, env: object) =>
  launch([join(root, `dist/server/services/${name}/src/main.js`)], env);

/** Each service in a process of its own, from its own entry point, as in a cluster. */
export async function startSeparateServices(extra: Record<string, string> = {}) {
  const folder = scratchFolder();
  const data = await DataFolder.open(folder);
  const keys = data.keys();
  const children = [];
  const nats = await startNats(data, keys.broker, (child) => children.push(child));
  const postgres = await startPostgres(data, keys.database, (child) => children.push(child));
  const env: Record<string, string> = {
    MATINEE_DATABASE_URL: postgres.url,
    MATINEE_NATS_URL: nats.url,
    MATINEE_NATS_TOKEN: keys.broker,
    MATINEE_SERVICE_KEY: keys.service,
    MATINEE_PII_ENCRYPTION_KEY: keys.encryption,
    MATINEE_BLOB_DIR: data.path('blobs'),
    MATINEE_ADMIN_TOKEN: adminToken,
    ...extra,
  };
  const services: Record<string, Launched> = {};
  const ports: Record<string, { httpPort: number; grpcPort?: number }> = {};

  /** A service that is started again gets the ports that it had. */
  async function start(name: string, own = env) {
    const { httpPort = 0, grpcPort = 0 } = ports[name] ?? {};
    services[name] = launchService(name, {
      ...own,
      MATINEE_PORT: String(httpPort),
      MATINEE_GRPC_PORT: String(grpcPort),
    });
    ports[name] = JSON.parse((await services[name].printed(/.*"Listening"\}/))[0]);
    env[`MATINEE_${name.toUpperCase()}_URL`] = `http://127.0.0.1:${ports[name].httpPort}`;
    env[`MATINEE_${name.toUpperCase()}_GRPC`] = `127.0.0.1:${ports[name].grpcPort}`;
  }

  await Promise.all([start('grid'), start('recordings')]);
  env.MATINEE_GRID_PUBLIC_ADDRESS = env.MATINEE_GRID_GRPC;
  await Promise.all([start('sessions'), start('baselines'), start('companion')]);
  await start('runs');
  await Promise.all([start('triage'), start('agent')]);
  await start('gateway');

  return {
    api: apiAt(env.MATINEE_GATEWAY_URL, adminToken),
    env,
    data,
    services,
    /** NATS and PostgreSQL, each of which is started again when it dies. */
    stores: { nats: children[0], postgres: children[1] },
    ports,
    start,
    async dispose() {
      await Promise.all(Object.values(services).map((service) => service.stop('SIGKILL')));
      await Promise.all(children.map((child) => child.stop()));
      data.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Child, ServerFolder, startNats, startPostgres } from '@matinee/local-servers';
import { Client } from 'pg';

const newKey = () => randomBytes(32).toString('hex');

/** A real PostgreSQL and NATS of their own, in a temporary folder. Each is started again if it dies. */
export async function startStores() {
  const folder = new ServerFolder(mkdtempSync(join(tmpdir(), 'matinee-test-')));
  mkdirSync(folder.path('logs'));
  const token = newKey();
  const children: Record<string, Child> = {};
  const [nats, postgres] = await Promise.all([
    startNats(folder, token, (child) => (children.nats = child)),
    startPostgres(folder, newKey(), (child) => (children.postgres = child)),
  ]);

  return {
    folder,
    children,
    /** The settings that lead a service to them. */
    env: {
      MATINEE_DATABASE_URL: postgres.url,
      MATINEE_NATS_URL: nats.url,
      MATINEE_NATS_TOKEN: token,
      MATINEE_SERVICE_KEY: newKey(),
      MATINEE_PII_ENCRYPTION_KEY: newKey(),
      MATINEE_BLOB_DIR: folder.path('blobs'),
    },
    sql: async (query: string, values?: unknown[]) => {
      const client = new Client(postgres.url);
      await client.connect();
      return (await client.query(query, values).finally(() => client.end())).rows;
    },
    async dispose() {
      await Promise.all(Object.values(children).map((child) => child.stop()));
      rmSync(folder.root, { recursive: true, force: true });
    },
  };
}

import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { apiAt } from '@matinee/testing/api';
import { Client } from 'pg';
import { matinee, scratchFolder } from './processes.ts';

export const adminToken = 'the-admin-token-of-these-tests';

interface Options {
  data?: string;
  port?: number;
  slots?: number;
  env?: Record<string, string>;
}

/** Runs the built `matinee up`, on a free port and a new data folder unless told otherwise. */
export async function startPlatform({
  data = scratchFolder(),
  port = 0,
  slots = 2,
  env = {},
}: Options = {}) {
  const up = matinee(['up', '--port', String(port), '--data', data, '--slots', String(slots)], {
    MATINEE_ADMIN_TOKEN: adminToken,
    ...env,
  });
  const [signInLink, url] = await up.printed(/(http:\S+)\/ui\/sign-in#\S+(?=\n)/);

  const databaseUrl = () => {
    const databasePort = readFileSync(join(data, 'postgres/data/postmaster.pid'), 'utf8').split(
      '\n',
    )[3];
    return `postgresql://matinee:${JSON.parse(readFileSync(join(data, 'keys.json'), 'utf8')).database}@127.0.0.1:${databasePort}/postgres`;
  };

  return {
    url,
    port: Number(new URL(url).port),
    data,
    signInLink,
    process: up,
    api: apiAt(url, adminToken),
    databaseUrl,
    /** The ports that each service said it listens on, most recently. */
    servicePorts: () =>
      Object.fromEntries(
        readFileSync(join(data, 'logs/services.log'), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
          .filter(({ msg }) => msg === 'Listening')
          .map((entry) => [entry.service, entry]),
      ),
    sql: async (query: string, values?: unknown[]) => {
      const client = new Client(databaseUrl());
      await client.connect();
      return (await client.query(query, values).finally(() => client.end())).rows;
    },
    /** Stops it, and deletes its data. */
    async dispose() {
      await up.stop();
      rmSync(data, { recursive: true, force: true });
    },
  };
}
export type Platform = Awaited<ReturnType<typeof startPlatform>>;

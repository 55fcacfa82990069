import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { BadInput } from '@matinee/basics';
import { type Child, runningPostgresUrl, startPostgres } from '@matinee/local-servers';
import { Settings } from '@matinee/service-kit/stored';
import { Client } from 'pg';
import { DataFolder, dataSettings, isInUse, readKeys } from '../up/data-folder.ts';
import type { DataOptions } from './options.ts';

export interface Installation {
  database: Client;
  settings: Settings;
  /** Only for a data folder that isn't running, which is ours meanwhile. */
  folder?: DataFolder;
}

export function folderOf({ data }: DataOptions): string | undefined {
  return data ?? (process.env.MATINEE_DATABASE_URL ? undefined : join(homedir(), '.matinee'));
}

async function connected(url: string, work: (database: Client) => Promise<void>): Promise<void> {
  const database = new Client({
    connectionString: url,
    connectionTimeoutMillis: 10_000,
    keepAlive: true,
    // What is copied as text must read the same on any server, and may take long.
    options:
      '-c timezone=UTC -c datestyle=ISO -c extra_float_digits=3 -c statement_timeout=0 -c idle_in_transaction_session_timeout=0',
  });
  // The next query fails with it.
  database.on('error', () => undefined);
  await database.connect();
  await work(database).finally(() => database.end());
}

/** Reaches an installation's data: by its settings, or in a data folder, running or not. */
export async function withInstallation(
  options: DataOptions & { mayBeNew?: boolean },
  work: (installation: Installation) => Promise<void>,
): Promise<void> {
  const path = folderOf(options);
  const use = (url: string, own: object, folder?: DataFolder): Promise<void> =>
    connected(url, (database) =>
      work({ database, folder, settings: new Settings('cli', { ...own, ...process.env }) }),
    );
  if (path === undefined) return use(process.env.MATINEE_DATABASE_URL ?? '', {});

  if (!options.mayBeNew && !existsSync(join(path, 'postgres')))
    throw new BadInput(`${path} is not a Matinee data folder. Name one with --data.`);
  if (existsSync(path) && (await isInUse(realpathSync(path)))) {
    const keys = readKeys(path);
    return use(runningPostgresUrl(path, keys.database), dataSettings(path, keys));
  }
  const folder = await DataFolder.open(path);
  let postgres: Child | undefined;
  try {
    const keys = folder.keys();
    const { url } = await startPostgres(folder, keys.database, (child) => (postgres = child));
    await use(url, dataSettings(folder.root, keys), folder);
  } finally {
    await postgres?.stop();
    folder.close();
  }
}

import { createWriteStream, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { BadInput } from '@matinee/basics';
import { backupLock, blobStoreOf, Key, type Keyring } from '@matinee/service-kit/stored';
import type { Client } from 'pg';
import { z } from 'zod';
import { readArchive } from './archive.ts';
import { fill } from './fill.ts';
import { folderOf, withInstallation } from './installation.ts';
import type { RestoreOptions } from './options.ts';
import { schemas, sqlName, tablesIn } from './schemas.ts';
import { verify } from './verify.ts';

const keysSchema = z.object({ encryption: z.string(), spareEncryption: z.string().optional() });
type GivenKeys = z.infer<typeof keysSchema>;

function givenKeys(options: RestoreOptions): GivenKeys {
  const { MATINEE_PII_ENCRYPTION_KEY: encryption, MATINEE_SPARE_ENCRYPTION_KEY: spare } =
    process.env;
  if (options.keys === undefined) {
    if (encryption) return { encryption, spareEncryption: spare || undefined };
    throw new BadInput(
      "A restore needs the encryption key. Set MATINEE_PII_ENCRYPTION_KEY, or name the old data folder's keys.json with --keys.",
    );
  }
  // Else the backup would be checked with one key, and the services would start with another.
  if (encryption || folderOf(options) === undefined)
    throw new BadInput('--keys is for a data folder, when MATINEE_PII_ENCRYPTION_KEY is not set.');
  try {
    return keysSchema.parse(JSON.parse(new TextDecoder().decode(readFileSync(options.keys))));
  } catch (error) {
    const { syscall, message } = error as NodeJS.ErrnoException;
    throw new BadInput(`--keys: ${syscall ? message : `${options.keys} holds no encryption key`}`);
  }
}

async function demandEmpty(database: Client): Promise<void> {
  for (const table of await tablesIn(database)) {
    if (table.name === 'migrations') continue;
    const unused = schemas.get(table.schema)?.unused?.[table.name] ?? 'false';
    await database.query(`LOCK ${sqlName(table)}`);
    const { rowCount } = await database.query(
      `SELECT FROM ${sqlName(table)} WHERE NOT (${unused}) LIMIT 1`,
    );
    if (rowCount !== 0)
      throw new BadInput(
        `This installation is not empty: it has data in ${table.schema}.${table.name}. Restore into a new data folder or database.`,
      );
  }
}

async function demandStopped(database: Client): Promise<void> {
  const { rowCount } = await database.query(
    'SELECT FROM pg_stat_activity WHERE datname = current_database() AND application_name = ANY($1)',
    [[...schemas.keys()].map((schema) => `matinee-${schema}`)],
  );
  if (rowCount !== 0) throw new BadInput('This installation is running. Stop its services first.');
}

async function restoreFrom(
  path: string,
  shownAs: string,
  given: GivenKeys,
  options: RestoreOptions,
): Promise<void> {
  const keys: Keyring = [new Key(given.encryption)];
  if (given.spareEncryption) keys.push(new Key(given.spareEncryption));
  const manifest = await verify(path, shownAs, keys);
  await withInstallation({ ...options, mayBeNew: true }, async ({ database, settings, folder }) => {
    await demandStopped(database);
    await database.query(`BEGIN; SELECT pg_advisory_xact_lock(${backupLock})`);
    await demandEmpty(database);
    await fill(database, await blobStoreOf(settings), manifest, readArchive(path, shownAs));
    folder?.saveKeys({ ...folder.keys(), spareEncryption: undefined, ...given });
    await database.query('COMMIT');
    await database.query('ANALYZE');
  });
  console.log(
    `Restored the backup of ${manifest.takenAt}. What was unfinished then is cancelled as Matinee starts.`,
  );
}

export async function restore(file: string, options: RestoreOptions): Promise<void> {
  const keys = givenKeys(options);
  if (file !== '-') return restoreFrom(file, file, keys, options);
  // It is read twice: to check it, and then to restore it.
  const scratch = mkdtempSync(join(tmpdir(), 'matinee-restore-'));
  try {
    const path = join(scratch, 'backup');
    await pipeline(process.stdin, createWriteStream(path));
    await restoreFrom(path, 'The input', keys, options);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

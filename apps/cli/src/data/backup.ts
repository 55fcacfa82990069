import { createWriteStream, existsSync, renameSync, rmSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { gzipSync } from 'node:zlib';
import { BadInput } from '@matinee/basics';
import {
  backupLock,
  blobKey,
  type BlobStore,
  blobStoreOf,
  type Key,
  type Keyring,
  keyringOf,
  sha256,
  unseal,
} from '@matinee/service-kit/stored';
import { type Client, escapeIdentifier } from 'pg';
import { to as copyTo } from 'pg-copy-streams';
import { type Entry, packArchive } from './archive.ts';
import { reportFindings } from './findings.ts';
import { withInstallation } from './installation.ts';
import {
  blobFolder,
  format,
  keyCheckOf,
  type Manifest,
  manifestName,
  tableFolder,
} from './manifest.ts';
import type { DataOptions } from './options.ts';
import { sqlName, type Table, tablesIn, withColumns } from './schemas.ts';
import { sealedValues } from './sealed-values.ts';

const partBytes = 8 * 2 ** 20;
const newline = 10;

/** One snapshot of the database, and then the blobs that it refers to. */
class Snapshot {
  readonly unopened: string[] = [];
  readonly lost: string[] = [];
  blobs = 0;

  constructor(
    private readonly database: Client,
    private readonly store: BlobStore,
    private readonly keys: Keyring,
  ) {}

  async *entries(): AsyncGenerator<Entry> {
    // Before the snapshot, and until the connection ends.
    await this.database.query(`SELECT pg_advisory_lock(${backupLock})`);
    await this.database.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY');
    const tables = await tablesIn(this.database);
    if (tables.length === 0) throw new BadInput('This database holds no Matinee.');
    // A migration waits for these, so the tables keep their shape.
    await this.database.query(`LOCK ${tables.map(sqlName).join(', ')} IN ACCESS SHARE MODE`);
    const manifest = await this.describe(tables);
    yield { name: manifestName, data: Buffer.from(JSON.stringify(manifest, null, 2)) };
    for (const table of manifest.tables) yield* this.partsOf(table);
    const blobs = await this.blobsInUse(tables);
    await this.database.query('COMMIT');

    for (const key of blobs) {
      const data = await this.read(key);
      if (data && key.endsWith(sha256(data))) {
        this.blobs++;
        yield { name: blobFolder + key, data };
      } else this.lost.push(key);
    }
  }

  private async describe(tables: Table[]): Promise<Manifest> {
    const migrations: Manifest['migrations'] = {};
    for (const table of tables.filter(({ name }) => name === 'migrations')) {
      const { rows } = await this.database.query<{ name: string }>(
        `SELECT name FROM ${sqlName(table)} ORDER BY id`,
      );
      migrations[table.schema] = rows.map(({ name }) => name);
    }
    const { rows: sequences } = await this.database.query<Manifest['sequences'][number]>(
      `SELECT schemaname AS schema, sequencename AS name, last_value::text AS value FROM pg_sequences
       WHERE schemaname = ANY($1) AND last_value IS NOT NULL AND sequencename <> 'migrations_id_seq'`,
      [Object.keys(migrations)],
    );
    return {
      format,
      takenAt: new Date().toISOString(),
      keyChecks: (await this.keysInUse()).map(keyCheckOf),
      migrations,
      tables: tables.filter(({ name }) => name !== 'migrations'),
      sequences,
    };
  }

  private async keysInUse(): Promise<Key[]> {
    const used = new Set<Key>();
    for await (const { sealed, context } of sealedValues(this.database)) {
      const opened = unseal(this.keys, sealed, context);
      if (opened) used.add(opened.key);
      else this.unopened.push(context);
    }
    if (used.size > 0) return [...used];
    if (this.unopened.length > 0)
      throw new BadInput('MATINEE_PII_ENCRYPTION_KEY is not the key of this installation.');
    return [this.keys[0]];
  }

  /** A tar entry's size comes before its content, so a table goes in parts, each of whole rows. */
  private async *partsOf(table: Table): AsyncGenerator<Entry> {
    let [chunks, size, number]: [Buffer[], number, number] = [[], 0, 0];
    const takeRows = (): Entry => {
      const all = Buffer.concat(chunks);
      const end = all.lastIndexOf(newline) + 1;
      [chunks, size] = [[all.subarray(end)], all.length - end];
      return { name: `${tableFolder(table)}${++number}.gz`, data: gzipSync(all.subarray(0, end)) };
    };
    const rows = this.database.query(copyTo(`COPY ${withColumns(table)} TO STDOUT`));
    for await (const chunk of rows as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= partBytes && chunk.includes(newline)) yield takeRows();
    }
    if (size > 0) yield takeRows();
  }

  private async blobsInUse(tables: Table[]): Promise<string[]> {
    const keys: string[] = [];
    for (const { schema } of tables.filter(({ name }) => name === 'blobs')) {
      const { rows } = await this.database.query<{ namespace: string; hash: string }>(
        `SELECT DISTINCT namespace, hash FROM ${escapeIdentifier(schema)}.blob_uses WHERE hash IS NOT NULL`,
      );
      for (const { namespace, hash } of rows) keys.push(blobKey(namespace, schema, hash));
    }
    return keys;
  }

  /** A blob that the store has lost must not stand in the way of saving all the rest. */
  private async read(key: string): Promise<Buffer | undefined> {
    try {
      return await buffer(await this.store.read(key));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT' || code === 'NoSuchKey') return undefined;
      throw error;
    }
  }
}

/** Renamed into place, so that a file with the wanted name is always a whole backup. */
async function writeWhole(file: string, entries: AsyncIterable<Entry>): Promise<void> {
  const draft = `${file}.${process.pid}.partial`;
  const discard = (): void => rmSync(draft, { force: true });
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => {
      discard();
      process.kill(process.pid, signal);
    });
  try {
    await pipeline(packArchive(entries), createWriteStream(draft, { mode: 0o600, flush: true }));
    renameSync(draft, file);
  } finally {
    discard();
  }
}

export async function backup(file: string, options: DataOptions): Promise<void> {
  if (file !== '-' && existsSync(file)) throw new BadInput(`${file} exists. Name a new file.`);
  if (file === '-' && process.stdout.isTTY)
    throw new BadInput('A terminal would garble the backup. Redirect it, or name a file.');
  await withInstallation(options, async ({ database, settings }) => {
    const snapshot = new Snapshot(database, await blobStoreOf(settings), keyringOf(settings));
    await (file === '-'
      ? pipeline(packArchive(snapshot.entries()), process.stdout)
      : writeWhole(file, snapshot.entries()));
    console.error(
      `Backed up the database and its blobs (${snapshot.blobs}). The encryption key is not in the backup: keep it elsewhere.`,
    );
    reportFindings(
      'These blobs are missing or damaged in the store, and were left out:',
      snapshot.lost,
    );
    reportFindings("These values are in it, but the key doesn't open them:", snapshot.unopened);
  });
}

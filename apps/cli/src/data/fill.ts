import { readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import type { BlobStore } from '@matinee/service-kit/stored';
import { type Client, escapeIdentifier } from 'pg';
import { from as copyFrom } from 'pg-copy-streams';
import type { Entry } from './archive.ts';
import { blobFolder, type Manifest, tableFolder } from './manifest.ts';
import { schemas, sqlName, withColumns } from './schemas.ts';

interface Migration {
  name: string;
  path: string;
}

/** Those of this release, in order. */
export function migrationsOf(schema: string): Migration[] {
  const url = schemas.get(schema)?.migrations;
  if (!url) return [];
  const folder = fileURLToPath(url);
  return readdirSync(folder)
    .toSorted()
    .map((file) => ({ name: parse(file).name, path: join(folder, file) }));
}

const enter = (database: Client, schema: string): Promise<unknown> =>
  database.query(`SET LOCAL search_path = ${escapeIdentifier(schema)}`);

// The services' migrator would commit, and a restore is one transaction. This keeps its table.
async function apply(database: Client, schema: string, migrations: Migration[]): Promise<void> {
  await enter(database, schema);
  await database.query(
    'CREATE TABLE IF NOT EXISTS migrations (id serial PRIMARY KEY, name varchar(255) NOT NULL, run_on timestamp NOT NULL)',
  );
  for (const { name, path } of migrations) {
    await database.query(readFileSync(path, 'utf8'));
    await database.query('INSERT INTO migrations (name, run_on) VALUES ($1, now())', [name]);
  }
}

/** So that tables can be filled in any order. Putting the keys back checks every row. */
async function withoutForeignKeys(database: Client, work: () => Promise<void>): Promise<void> {
  await enter(database, 'pg_catalog');
  const { rows } = await database.query<{ owner: string; name: string; definition: string }>(
    `SELECT conrelid::regclass::text AS owner, quote_ident(conname) AS name, pg_get_constraintdef(oid) AS definition
     FROM pg_constraint WHERE contype = 'f' AND connamespace::regnamespace::text = ANY($1)`,
    [[...schemas.keys()]],
  );
  for (const { owner, name } of rows)
    await database.query(`ALTER TABLE ${owner} DROP CONSTRAINT ${name}`);
  await work();
  for (const { owner, name, definition } of rows)
    await database.query(`ALTER TABLE ${owner} ADD CONSTRAINT ${name} ${definition}`);
}

/**
 * Makes the schemas as they were at the backup, fills them, and brings them up to this release.
 * The caller's transaction makes all of it count at once.
 */
export async function fill(
  database: Client,
  store: BlobStore,
  manifest: Manifest,
  entries: AsyncIterable<Entry>,
): Promise<void> {
  const appliedIn = (schema: string): number => manifest.migrations[schema]?.length ?? 0;
  for (const schema of schemas.keys()) {
    const name = escapeIdentifier(schema);
    await database.query(`DROP SCHEMA IF EXISTS ${name} CASCADE; CREATE SCHEMA ${name}`);
    await apply(database, schema, migrationsOf(schema).slice(0, appliedIn(schema)));
  }

  await withoutForeignKeys(database, async () => {
    for await (const { name, data } of entries) {
      const table = manifest.tables.find((one) => name.startsWith(tableFolder(one)));
      if (table)
        await pipeline(
          [gunzipSync(data)],
          database.query(copyFrom(`COPY ${withColumns(table)} FROM STDIN`)),
        );
      else if (name.startsWith(blobFolder)) await store.write(name.slice(blobFolder.length), data);
    }
  });
  for (const sequence of manifest.sequences)
    await database.query('SELECT setval($1, $2)', [sqlName(sequence), sequence.value]);

  for (const { schema, afterRestore } of schemas.values()) {
    await apply(database, schema, migrationsOf(schema).slice(appliedIn(schema)));
    if (afterRestore) await database.query(afterRestore);
  }
}

import type { Readable } from 'node:stream';
import { codeOf } from '@matinee/basics';
import { Injectable } from '@nestjs/common';
import { conflict, diskFull, isDiskFull, Refusal } from '../errors.ts';
import { currentIdentity } from '../identity.ts';
import { Lifecycle } from '../lifecycle.ts';
import { Settings } from '../settings.ts';
import { sha256 } from '../sha256.ts';
import { blobKey, type BlobStore, blobStoreOf, type ByteRange } from './blob-stores.ts';
import { Postgres } from './postgres.ts';

// Content that is already in use takes no more room.
const admitSql = `
  WITH content AS (
    SELECT EXISTS (SELECT FROM blob_uses WHERE namespace = $1 AND hash = $2) AS known
  ), taken AS (
    UPDATE storage_room SET bytes = bytes - $3::int FROM content
    WHERE namespace = $1 AND bytes >= $3::int AND NOT known RETURNING bytes
  )
  INSERT INTO blobs (namespace, hash, size) SELECT $1, $2, $3::int FROM content
  WHERE known OR EXISTS (SELECT FROM taken) OR NOT EXISTS (SELECT FROM storage_room WHERE namespace = $1)
  ON CONFLICT (namespace, hash) DO UPDATE SET "unusedSince" = NULL`;

export const isBlobInUse =
  'EXISTS (SELECT FROM blob_uses uses WHERE uses.namespace = blobs.namespace AND uses.hash = blobs.hash)';

/**
 * Files by their SHA-256, under this service's own prefix within the current namespace. The
 * service's schema lists them in `blobs`, and all that refers to them in the view `blob_uses`.
 */
@Injectable()
export class Blobs {
  private readonly store: BlobStore | Promise<BlobStore>;

  constructor(
    private readonly settings: Settings,
    private readonly postgres: Postgres,
    lifecycle: Lifecycle,
  ) {
    this.store = blobStoreOf(settings);
    // Reading and deleting still work, and deleting is how room is made.
    lifecycle.needs(
      'room on the disk',
      async () => {
        if ((await (await this.store).disk?.hasRoom()) === false) throw diskFull;
      },
      { stillServes: true },
    );
  }

  /** The caller has the grace period to store a row that refers to it. */
  async put(data: Buffer): Promise<string> {
    const hash = sha256(data);
    // The row comes first. It waits for a reclaim of this content, and keeps the next one away.
    const { rowCount } = await this.postgres.pool.query({
      name: 'admit',
      text: admitSql,
      values: [currentIdentity().namespace, hash, data.length],
    });
    if (rowCount === 0)
      throw conflict(
        'storage_full',
        "The namespace's storage quota is used up. Shorten its retention, delete files, or have the quota raised.",
      );
    await this.use(hash, (store, key) => store.write(key, data));
    return hash;
  }

  open(hash: string, range?: ByteRange): Promise<Readable> {
    return this.use(hash, (store, key) => store.read(key, range));
  }

  /** Only for the reclaimer, which holds the blob's row. */
  async remove(hash: string): Promise<void> {
    await this.use(hash, (store, key) => store.remove(key));
  }

  /** Deletes what a crash left of this service's unfinished writes. */
  async removeDrafts(): Promise<void> {
    await (await this.store).disk?.removeDrafts(this.settings.service);
  }

  /** The bytes that the namespace's rows refer to. */
  async measure(): Promise<number> {
    const { rows } = await this.postgres.pool.query<{ bytes: number | null }>(
      `SELECT sum(size)::float8 AS bytes FROM blobs WHERE namespace = $1 AND ${isBlobInUse}`,
      [currentIdentity().namespace],
    );
    return rows[0]?.bytes ?? 0;
  }

  /** Sets how many more bytes the namespace may store, or with none, lifts the limit. */
  async allow(bytes: number | undefined): Promise<void> {
    const { pool } = this.postgres;
    const { namespace } = currentIdentity();
    await (bytes === undefined
      ? pool.query('DELETE FROM storage_room WHERE namespace = $1', [namespace])
      : pool.query(
          'INSERT INTO storage_room VALUES ($1, $2) ON CONFLICT (namespace) DO UPDATE SET bytes = $2',
          [namespace, bytes],
        ));
  }

  private async use<Value>(
    hash: string,
    work: (store: BlobStore, key: string) => Promise<Value>,
  ): Promise<Value> {
    const key = blobKey(currentIdentity().namespace, this.settings.service, hash);
    try {
      return await work(await this.store, key);
    } catch (error) {
      if (error === diskFull || isDiskFull(error)) throw diskFull;
      throw new Refusal(
        503,
        'object_store_unavailable',
        `The object store is unavailable: ${codeOf(error) ?? String(error)}`,
      );
    }
  }
}

import { dayMs } from '@matinee/basics';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { inNamespace } from '../identity.ts';
import { Lifecycle } from '../lifecycle.ts';
import { Settings, sweepMsOf } from '../settings.ts';
import { backupLock } from './blob-stores.ts';
import { Blobs, isBlobInUse } from './blobs.ts';
import { Postgres } from './postgres.ts';

const atOnce = 20;

const markSql = (value: string, where: string): string => `
  UPDATE blobs SET "unusedSince" = ${value}
  WHERE (namespace, hash) IN (SELECT namespace, hash FROM blobs WHERE ${where} FOR UPDATE SKIP LOCKED)`;

const takeSql = `
  WITH due AS MATERIALIZED (
    SELECT namespace, hash FROM blobs
    WHERE "unusedSince" < now() - make_interval(secs => $1) AND NOT ${isBlobInUse}
    LIMIT ${atOnce} FOR UPDATE SKIP LOCKED
  )
  DELETE FROM blobs USING due WHERE blobs.namespace = due.namespace AND blobs.hash = due.hash
  RETURNING blobs.namespace, blobs.hash`;

/** Deletes the blobs that nothing has referred to for the grace period. Every replica may run it. */
@Injectable()
export class Reclaimer implements OnApplicationBootstrap {
  private readonly graceSeconds: number;

  constructor(
    private readonly settings: Settings,
    private readonly postgres: Postgres,
    private readonly blobs: Blobs,
    private readonly lifecycle: Lifecycle,
  ) {
    this.graceSeconds = settings.get('MATINEE_BLOB_GRACE_SECONDS');
  }

  onApplicationBootstrap(): void {
    this.lifecycle.every(dayMs, 'remove drafts of blobs', () => this.blobs.removeDrafts());
    this.lifecycle.every(sweepMsOf(this.settings), 'reclaim blobs', async () => {
      const { pool } = this.postgres;
      await pool.query(markSql('NULL', `"unusedSince" IS NOT NULL AND ${isBlobInUse}`));
      await pool.query(markSql('now()', `"unusedSince" IS NULL AND NOT ${isBlobInUse}`));
      while (!this.lifecycle.stopping.aborted && (await this.reclaimSome()) === atOnce);
    });
  }

  /** The rows stay locked until their blobs are gone, so an upload of the same content comes after. */
  private async reclaimSome(): Promise<number> {
    const client = await this.postgres.pool.connect();
    try {
      await client.query('BEGIN');
      const lock = await client.query<{ free: boolean }>(
        `SELECT pg_try_advisory_xact_lock_shared(${backupLock}) AS free`,
      );
      const { rows } = lock.rows[0]?.free
        ? await client.query<{ namespace: string; hash: string }>(takeSql, [this.graceSeconds])
        : { rows: [] };
      // In turn, so that no removal is still on its way when a failure lets go of the rows.
      for (const { namespace, hash } of rows)
        await inNamespace(namespace, () => this.blobs.remove(hash));
      await client.query('COMMIT');
      client.release();
      return rows.length;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }
}

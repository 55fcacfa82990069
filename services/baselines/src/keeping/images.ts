import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import {
  Blobs,
  currentIdentity,
  inNamespace,
  invalid,
  Postgres,
  sendStoredFile,
} from '@matinee/service-kit';
import { BadImage, measureImage } from '@matinee/visual';
import { Injectable } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { Database } from '../database.ts';

export function refuseBadImage(error: unknown): never {
  throw error instanceof BadImage ? invalid(`The image can't be used: ${error.message}`) : error;
}

const unusedSql = `
  SELECT namespace, hash FROM images
  WHERE "storedAt" < $1 AND NOT EXISTS (
    SELECT FROM baselines
    WHERE baselines.namespace = images.namespace AND (baselines.hash = images.hash OR "diffHash" = images.hash))
  LIMIT 500`;

/** The service's own copies of images. Baselines that look alike share one. */
@Injectable()
export class Images {
  constructor(
    private readonly database: Database,
    private readonly postgres: Postgres,
    private readonly blobs: Blobs,
  ) {}

  async keep(png: Buffer): Promise<{ hash: string; width: number; height: number }> {
    const size = await measureImage(png).catch(refuseBadImage);
    const hash = createHash('sha256').update(png).digest('hex');
    // The row comes first. It waits for a reclaim of this image, and keeps the next one away.
    await this.postgres.pool.query(
      `INSERT INTO images (namespace, hash, size) VALUES ($1, $2, $3)
       ON CONFLICT (namespace, hash) DO UPDATE SET "storedAt" = now()`,
      [currentIdentity().namespace, hash, png.length],
    );
    await this.blobs.put(png);
    return { hash, ...size };
  }

  async read(hash: string): Promise<Buffer> {
    return buffer(await this.blobs.open(hash));
  }

  async send(reply: FastifyReply, name: string, hash: string): Promise<void> {
    const { size } = await this.database.image.findFirstOrThrow({ where: { hash } });
    await sendStoredFile(reply, this.blobs, { name, contentType: 'image/png', size, hash });
  }

  /** Deletes images that nothing refers to. One that was stored lately may be about to get its baseline. */
  async reclaim(storedBefore: Date): Promise<void> {
    for (;;) {
      const { rows } = await this.postgres.pool.query<{ namespace: string; hash: string }>(
        unusedSql,
        [storedBefore.toISOString()],
      );
      if (rows.length === 0) return;
      for (const { namespace, hash } of rows)
        await inNamespace(namespace, () =>
          this.database.$transaction(
            async (transaction) => {
              const where = { hash, storedAt: { lt: storedBefore } };
              const { count } = await transaction.image.deleteMany({ where });
              if (count > 0) await this.blobs.remove(hash);
            },
            { timeout: 60_000 },
          ),
        );
    }
  }
}

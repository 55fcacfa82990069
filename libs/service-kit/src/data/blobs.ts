import { createHash } from 'node:crypto';
import type { Readable } from 'node:stream';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Refusal } from '../errors.ts';
import { currentIdentity } from '../identity.ts';
import { Settings } from '../settings.ts';
import { type BlobStore, type ByteRange, folderStore, s3Store } from './blob-stores.ts';

const s3Settings = z.object({
  MATINEE_S3_URL: z.url().optional(),
  MATINEE_S3_BUCKET: z.string().default('matinee'),
  MATINEE_S3_REGION: z.string().default('us-east-1'),
  MATINEE_S3_ACCESS_KEY: z.string().optional(),
  MATINEE_S3_SECRET_KEY: z.string().optional(),
});

/** Files by their SHA-256, under this service's own prefix within the current namespace. */
@Injectable()
export class Blobs {
  private readonly store: BlobStore | Promise<BlobStore>;

  constructor(private readonly settings: Settings) {
    const s3 = settings.read(s3Settings);
    this.store =
      s3.MATINEE_S3_URL === undefined
        ? folderStore(settings.text('MATINEE_BLOB_DIR'))
        : s3Store({
            url: new URL(s3.MATINEE_S3_URL),
            bucket: s3.MATINEE_S3_BUCKET,
            region: s3.MATINEE_S3_REGION,
            accessKey: s3.MATINEE_S3_ACCESS_KEY,
            secretKey: s3.MATINEE_S3_SECRET_KEY,
          });
  }

  async put(data: Buffer): Promise<string> {
    const hash = createHash('sha256').update(data).digest('hex');
    await this.use(hash, (store, key) => store.write(key, data));
    return hash;
  }

  open(hash: string, range?: ByteRange): Promise<Readable> {
    return this.use(hash, (store, key) => store.read(key, range));
  }

  /** Only for a service that knows that nothing of its own refers to the blob. */
  async remove(hash: string): Promise<void> {
    await this.use(hash, (store, key) => store.remove(key));
  }

  private async use<Value>(
    hash: string,
    work: (store: BlobStore, key: string) => Promise<Value>,
  ): Promise<Value> {
    const key = [currentIdentity().namespace, this.settings.service, hash.slice(0, 2), hash].join(
      '/',
    );
    try {
      return await work(await this.store, key);
    } catch (error) {
      throw new Refusal(
        503,
        'object_store_unavailable',
        `The object store is unavailable: ${Reflect.get(Object(error), 'code') ?? String(error)}`,
      );
    }
  }
}

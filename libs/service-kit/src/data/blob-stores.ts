import type { Readable } from 'node:stream';
import { codeOf } from '@matinee/basics';
import type { Settings } from '../settings.ts';
import { folderStore } from './folder-store.ts';

export interface ByteRange {
  start: number;
  end: number;
}

export interface BlobStore {
  write: (key: string, data: Buffer) => Promise<unknown>;
  read: (key: string, range?: ByteRange) => Promise<Readable>;
  remove: (key: string) => Promise<void>;
  /** Only for a store on a disk. */
  disk?: { hasRoom: () => Promise<boolean>; removeDrafts: (service: string) => Promise<void> };
}

export const blobKey = (namespace: string, service: string, hash: string): string =>
  [namespace, service, hash.slice(0, 2), hash].join('/');

/** SQL for the advisory lock that a backup holds, during which no blob is reclaimed. */
export const backupLock = `hashtextextended('matinee backup', 0)`;

interface S3Access {
  url: URL;
  bucket: string;
  region: string;
  accessKey?: string;
  secretKey?: string;
}

async function s3Store({ url, bucket, ...access }: S3Access): Promise<BlobStore> {
  const { Client } = await import('minio');
  const client = new Client({
    endPoint: url.hostname,
    port: Number(url.port) || undefined,
    useSSL: url.protocol === 'https:',
    ...access,
  });
  return {
    async write(key, data) {
      try {
        await client.putObject(bucket, key, data);
      } catch (error) {
        if (codeOf(error) !== 'NoSuchBucket') throw error;
        // Another service may be making it at this moment. If nobody could, the next call says so.
        await client.makeBucket(bucket, access.region).catch(() => undefined);
        await client.putObject(bucket, key, data);
      }
    },
    read: (key, range) =>
      range
        ? client.getPartialObject(bucket, key, range.start, range.end - range.start + 1)
        : client.getObject(bucket, key),
    remove: (key) => client.removeObject(bucket, key),
  };
}

export function blobStoreOf(settings: Settings): BlobStore | Promise<BlobStore> {
  const s3 = settings.pick(
    'MATINEE_S3_URL',
    'MATINEE_S3_BUCKET',
    'MATINEE_S3_REGION',
    'MATINEE_S3_ACCESS_KEY',
    'MATINEE_S3_SECRET_KEY',
  );
  return s3.MATINEE_S3_URL === undefined
    ? folderStore(settings.get('MATINEE_BLOB_DIR'))
    : s3Store({
        url: new URL(s3.MATINEE_S3_URL),
        bucket: s3.MATINEE_S3_BUCKET,
        region: s3.MATINEE_S3_REGION,
        accessKey: s3.MATINEE_S3_ACCESS_KEY,
        secretKey: s3.MATINEE_S3_SECRET_KEY,
      });
}

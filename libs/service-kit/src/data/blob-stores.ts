import { randomUUID } from 'node:crypto';
import { mkdir, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';

export interface ByteRange {
  start: number;
  end: number;
}

export interface BlobStore {
  write: (key: string, data: Buffer) => Promise<unknown>;
  read: (key: string, range?: ByteRange) => Promise<Readable>;
  remove: (key: string) => Promise<void>;
}

export function folderStore(folder: string): BlobStore {
  return {
    async write(key, data) {
      const path = join(folder, key);
      // Renamed into place, so that a crash can't leave half a blob under a whole one's name.
      const draft = `${path}.${randomUUID()}`;
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await writeFile(draft, data, { flush: true });
      await rename(draft, path);
    },
    read: async (key, range) => (await open(join(folder, key))).createReadStream(range),
    remove: (key) => rm(join(folder, key), { force: true }),
  };
}

interface S3Access {
  url: URL;
  bucket: string;
  region: string;
  accessKey?: string;
  secretKey?: string;
}

export async function s3Store({ url, bucket, ...access }: S3Access): Promise<BlobStore> {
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
        if (Reflect.get(Object(error), 'code') !== 'NoSuchBucket') throw error;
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

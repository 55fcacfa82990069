import { randomUUID } from 'node:crypto';
import { mkdir, open, readdir, rename, rm, stat, statfs, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { diskFull } from '../errors.ts';
import type { BlobStore } from './blob-stores.ts';

// Blobs leave this much free, as the database may share the disk, and stops when it can't write.
const maxReserveBytes = 64 * 2 ** 20;
const maxReserveShare = 0.05;
const draftName = /^[\da-f]{64}\.[\da-f-]{36}$/;
// Another replica may still be writing a younger one.
const draftLifeMs = 60_000;

async function fits(folder: string, bytes: number): Promise<boolean> {
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const { bavail, blocks, bsize, files, ffree } = await statfs(folder);
  // Some network file systems report no size, and others no count of files.
  if (files > 0 && ffree === 0) return false;
  const reserve = Math.min(maxReserveBytes, blocks * bsize * maxReserveShare);
  return blocks === 0 || bavail * bsize - bytes >= reserve;
}

const entriesOf = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);

async function removeDraftsIn(folder: string): Promise<void> {
  for (const name of await entriesOf(folder)) {
    if (!draftName.test(name)) continue;
    const path = join(folder, name);
    const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? Infinity;
    if (Date.now() - changedAt > draftLifeMs) await rm(path, { force: true });
  }
}

export function folderStore(folder: string): BlobStore {
  return {
    async write(key, data) {
      if (!(await fits(folder, data.length))) throw diskFull;
      const path = join(folder, key);
      // Renamed into place, so that a crash can't leave half a blob under a whole one's name.
      const draft = `${path}.${randomUUID()}`;
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      try {
        await writeFile(draft, data, { flush: true });
        await rename(draft, path);
      } catch (error) {
        await rm(draft, { force: true });
        throw error;
      }
    },
    read: async (key, range) => (await open(join(folder, key))).createReadStream(range),
    remove: (key) => rm(join(folder, key), { force: true }),
    disk: {
      hasRoom: () => fits(folder, 0),
      async removeDrafts(service) {
        for (const namespace of await entriesOf(folder)) {
          const own = join(folder, namespace, service);
          for (const prefix of await entriesOf(own)) await removeDraftsIn(join(own, prefix));
        }
      },
    },
  };
}

import { join } from 'node:path';
import { folderSchema, validate } from '@matinee/steps';
import { z } from 'zod';
import { isFile, readAs } from '../run/load/files.ts';

export const lockName = 'matinee-lock.json';

const entrySchema = z.object({
  id: z.string(),
  name: z.string(),
  folder: folderSchema,
  hash: z.string(),
  fingerprints: z.string(),
});
const lockSchema = z.object({
  format: z.literal(1, 'must be 1. If it is higher, a newer Matinee wrote this: upgrade.'),
  tests: z.record(z.string(), entrySchema),
});

/** What a test was when its file and the server last agreed. */
export type LockEntry = z.infer<typeof entrySchema>;
export type Lock = Map<string, LockEntry>;

export function readLock(root: string): Lock {
  const file = join(root, lockName);
  if (!isFile(file)) return new Map();
  return new Map(
    Object.entries(readAs(file, (text) => validate(lockSchema, JSON.parse(text))).tests),
  );
}

/** A line for each test, by path, so that git can merge the changes of two branches. */
export function formatLock(lock: Lock): string {
  const lines = [...lock]
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(
      ([path, entry]) =>
        `\n    ${JSON.stringify(path)}: ${JSON.stringify(entrySchema.parse(entry))}`,
    );
  return `{\n  "format": 1,\n  "tests": {${lines.join(',\n')}\n  }\n}\n`;
}

import { gunzipSync } from 'node:zlib';
import { BadInput } from '@matinee/basics';
import { type Keyring, sha256 } from '@matinee/service-kit/stored';
import { oneLine } from '../style.ts';
import { type Entry, readArchive } from './archive.ts';
import { migrationsOf } from './fill.ts';
import {
  format,
  type Manifest,
  manifestName,
  manifestSchema,
  opensWith,
  tableFolder,
} from './manifest.ts';

const blobName = /^blobs\/\w[\w-]*\/[a-z]+\/[\da-f]{2}\/(?<hash>[\da-f]{64})$/;

function tried<Value>(work: () => Value): Value | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

function readManifest({ name, data }: Entry, shownAs: string): Manifest {
  if (name !== manifestName) throw new BadInput(`${shownAs} is not a Matinee backup`);
  const newer = (what: string): Error =>
    new BadInput(`${shownAs} is from a newer Matinee (${what}). Restore it with that release.`);
  const json = tried(() => JSON.parse(data.toString()) as { format?: unknown } | null);
  if (typeof json?.format === 'number' && json.format > format)
    throw newer(`format ${json.format}`);
  const manifest = manifestSchema.safeParse(json).data;
  if (!manifest) throw new BadInput(`${shownAs} is damaged at ${name}`);
  for (const [schema, applied] of Object.entries(manifest.migrations)) {
    const known = migrationsOf(schema);
    const unknown = applied.find((migration, index) => migration !== known[index]?.name);
    if (unknown !== undefined) throw newer(oneLine(`it has the migration ${schema}/${unknown}`));
  }
  return manifest;
}

function isWhole({ name, data }: Entry, { tables }: Manifest): boolean {
  return tables.some((table) => name.startsWith(tableFolder(table)))
    ? tried(() => gunzipSync(data)) !== undefined
    : blobName.exec(name)?.groups?.hash === sha256(data);
}

/** Reads a backup to its end, and refuses it unless all of it can be restored with these keys. */
export async function verify(path: string, shownAs: string, keys: Keyring): Promise<Manifest> {
  let manifest: Manifest | undefined;
  for await (const entry of readArchive(path, shownAs)) {
    if (!manifest) {
      manifest = readManifest(entry, shownAs);
      if (opensWith(keys, manifest)) continue;
      throw new BadInput(
        manifest.keyChecks.length > 1
          ? `${shownAs} was taken during a rotation of the key, and needs both. Set MATINEE_PII_ENCRYPTION_KEY and MATINEE_SPARE_ENCRYPTION_KEY.`
          : `This is not the encryption key that ${shownAs} was taken with.`,
      );
    }
    if (!isWhole(entry, manifest))
      throw new BadInput(`${shownAs} is damaged at ${oneLine(entry.name)}`);
  }
  if (!manifest) throw new BadInput(`${shownAs} is not a Matinee backup`);
  return manifest;
}

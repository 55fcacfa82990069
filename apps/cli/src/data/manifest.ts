import type { Key, Keyring } from '@matinee/service-kit/stored';
import { z } from 'zod';
import type { Table } from './schemas.ts';

/** Later releases must open every earlier format. docs/data.md describes each. */
export const format = 1;
export const manifestName = 'manifest.json';

export const manifestSchema = z.object({
  format: z.literal(format),
  takenAt: z.iso.datetime(),
  /** A known text under each key that the data needs, in base64. */
  keyChecks: z.array(z.string()),
  /** The names of each schema's migrations, in order. */
  migrations: z.record(z.string(), z.array(z.string())),
  tables: z.array(z.object({ schema: z.string(), name: z.string(), columns: z.array(z.string()) })),
  sequences: z.array(z.object({ schema: z.string(), name: z.string(), value: z.string() })),
});
export type Manifest = z.infer<typeof manifestSchema>;

export const tableFolder = ({ schema, name }: Table): string => `tables/${schema}/${name}/`;
export const blobFolder = 'blobs/';

const checked = 'matinee backup';
export const keyCheckOf = (key: Key): string => key.seal(checked, checked).toString('base64');

export const opensWith = (keys: Keyring, { keyChecks }: Manifest): boolean =>
  keyChecks.every((check) =>
    keys.some((key) => key.open(Buffer.from(check, 'base64'), checked) === checked),
  );

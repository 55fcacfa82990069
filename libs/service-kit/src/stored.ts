// What the commands that work on a whole installation's data need. It loads no framework.
export { backupLock, blobKey, type BlobStore, blobStoreOf } from './data/blob-stores.ts';
export { sha256 } from './sha256.ts';
export * from './data/keyring.ts';
export { type Environment, Settings } from './settings.ts';

/** What a service says about its data, for backup, restore and a rotation of the key. */
export interface Stored {
  schema: string;
  migrations: URL;
  /** For each table with a `sealed` column, the SQL for the `what` that a row was sealed as. */
  sealed?: Record<string, string>;
  /** For each table that an unused installation has rows in, the SQL that is true of those. */
  unused?: Record<string, string>;
  /** SQL that ends the work that was under way when a backup was taken. */
  afterRestore?: string;
}

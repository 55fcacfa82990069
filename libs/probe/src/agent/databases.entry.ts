// Saves and restores an origin's IndexedDB, as far as it holds plain JSON.
import {
  type Database,
  hasEncodedRecords,
  isPlain,
  readDatabases,
  writeDatabases,
} from '../storage.ts';
import { databasesGlobal } from './protocol.ts';

/** Gives nothing if a record isn't plain. */
async function save(): Promise<string | null> {
  const saved = await readDatabases();
  return isPlain(saved) ? JSON.stringify(saved) : null;
}

/** Says whether every record was plain. */
async function restore(json: string): Promise<boolean> {
  const databases = JSON.parse(json) as Database[];
  if (hasEncodedRecords(databases)) return false;
  await writeDatabases(databases);
  return true;
}

Object.assign(globalThis, { [databasesGlobal]: { save, restore } });

import {
  type Database,
  entriesOf,
  hasEncodedRecords,
  isPlain,
  readDatabases,
  writeDatabases,
} from '../storage.ts';
import { lacks } from './lacks.ts';
import type { OriginStorage } from './protocol.ts';

const notJson = 'IndexedDB values other than JSON';

export async function readStorage(): Promise<OriginStorage> {
  const databases = await readDatabases();
  if (!isPlain(databases)) lacks(notJson);
  return {
    origin,
    localStorage: entriesOf(localStorage),
    sessionStorage: entriesOf(sessionStorage),
    indexedDB: databases,
  };
}

export async function writeStorage(storage: OriginStorage): Promise<void> {
  for (const { name, value } of storage.localStorage) localStorage.setItem(name, value);
  for (const { name, value } of storage.sessionStorage ?? []) sessionStorage.setItem(name, value);
  const databases = (storage.indexedDB ?? []) as Database[];
  if (hasEncodedRecords(databases)) lacks(notJson);
  await writeDatabases(databases);
}

// Saves and restores an origin's IndexedDB in Playwright's format, as far as it holds plain JSON.
import { databasesGlobal } from './protocol.ts';

interface Keyed {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}

interface Database {
  name: string;
  version: number;
  stores: (Keyed & {
    autoIncrement: boolean;
    indexes: (Keyed & { multiEntry: boolean; unique: boolean })[];
    records: { key?: IDBValidKey; value?: unknown }[];
  })[];
}

const resultOf = <Value>(request: IDBRequest<Value>): Promise<Value> =>
  new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(request.error ?? new Error('It failed')));
  });

function isPlain(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  const isContainer = Array.isArray(value) || Object.getPrototypeOf(value) === Object.prototype;
  return isContainer && Object.values(value).every(isPlain);
}

const keyed = ({ name, keyPath }: IDBObjectStore | IDBIndex): Keyed =>
  Array.isArray(keyPath)
    ? { name, keyPathArray: keyPath }
    : { name, keyPath: keyPath ?? undefined };

async function readStore(store: IDBObjectStore): Promise<Database['stores'][number]> {
  const indexes = [...store.indexNames]
    .map((name) => store.index(name))
    .map((index) => ({ ...keyed(index), multiEntry: index.multiEntry, unique: index.unique }));
  const [keys, values] = await Promise.all([
    resultOf(store.getAllKeys()),
    resultOf<unknown[]>(store.getAll()),
  ]);
  const records = values.map((value, at) => ({
    key: store.keyPath === null ? keys[at] : undefined,
    value,
  }));
  return { ...keyed(store), autoIncrement: store.autoIncrement, indexes, records };
}

/** Gives nothing if a record isn't plain. */
async function save(): Promise<string | null> {
  const saved: Database[] = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const stores = [...database.objectStoreNames].map((store) =>
      readStore(database.transaction(store).objectStore(store)),
    );
    saved.push({ name, version: database.version, stores: await Promise.all(stores) });
    database.close();
  }
  return isPlain(saved) ? JSON.stringify(saved) : null;
}

/** Says whether every record was plain. */
async function restore(json: string): Promise<boolean> {
  const databases = JSON.parse(json) as Database[];
  const records = databases.flatMap(({ stores }) => stores.flatMap((store) => store.records));
  if (records.some((record) => 'keyEncoded' in record || 'valueEncoded' in record)) return false;
  for (const { name, version, stores } of databases) {
    const opening = indexedDB.open(name, version);
    opening.addEventListener('upgradeneeded', () => {
      for (const given of stores) {
        const { autoIncrement, keyPathArray, keyPath = keyPathArray } = given;
        const store = opening.result.createObjectStore(given.name, { autoIncrement, keyPath });
        for (const index of given.indexes)
          store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
        for (const { key, value } of given.records) store.add(value, key);
      }
    });
    (await resultOf(opening)).close();
  }
  return true;
}

Object.assign(globalThis, { [databasesGlobal]: { save, restore } });

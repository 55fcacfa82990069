// One origin's storage, in the form that Playwright reads and writes.
import { lacks } from './lacks.ts';
import type { OriginStorage } from './protocol.ts';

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

const notJson = 'IndexedDB values other than JSON';

const answerTo = <Value>(request: IDBRequest<Value>): Promise<Value> =>
  new Promise((resolve, reject) => {
    request.addEventListener('success', () => resolve(request.result));
    request.addEventListener('error', () => reject(new Error(String(request.error))));
  });

const keyed = ({ name, keyPath }: IDBObjectStore | IDBIndex): Keyed =>
  Array.isArray(keyPath)
    ? { name, keyPathArray: keyPath }
    : { name, keyPath: keyPath ?? undefined };

function plain<Value>(value: Value): Value {
  if (typeof value === 'bigint') lacks(notJson);
  if (typeof value !== 'object' || value === null) return value;
  if (!/^\[object (Object|Array)]$/.test(Object.prototype.toString.call(value))) lacks(notJson);
  for (const part of Object.values(value)) plain(part);
  return value;
}

async function readDatabase(name: string): Promise<Database> {
  const database = await answerTo(indexedDB.open(name));
  const stores = [...database.objectStoreNames].map(async (storeName) => {
    const store = database.transaction(storeName).objectStore(storeName);
    const indexes = [...store.indexNames]
      .map((indexName) => store.index(indexName))
      .map((index) => ({ ...keyed(index), multiEntry: index.multiEntry, unique: index.unique }));
    const [keys, values] = await Promise.all([
      answerTo(store.getAllKeys()),
      answerTo<unknown[]>(store.getAll()),
    ]);
    const records = values.map((value, index) =>
      plain({ key: store.keyPath === null ? keys[index] : undefined, value }),
    );
    return { ...keyed(store), autoIncrement: store.autoIncrement, indexes, records };
  });
  return {
    name,
    version: database.version,
    stores: await Promise.all(stores).finally(() => database.close()),
  };
}

async function writeDatabase({ name, version, stores }: Database): Promise<void> {
  if (
    stores.some(({ records }) =>
      records.some((record) => 'valueEncoded' in record || 'keyEncoded' in record),
    )
  )
    lacks(notJson);
  const opening = indexedDB.open(name, version);
  opening.addEventListener('upgradeneeded', () => {
    for (const { indexes, records, autoIncrement, ...named } of stores) {
      const keyPath = named.keyPathArray ?? named.keyPath;
      const store = opening.result.createObjectStore(named.name, { autoIncrement, keyPath });
      for (const index of indexes)
        store.createIndex(index.name, index.keyPathArray ?? index.keyPath ?? '', index);
      for (const { key, value } of records) store.add(value, key);
    }
  });
  (await answerTo(opening)).close();
}

const entriesOf = (storage: Storage): OriginStorage['localStorage'] =>
  Array.from({ length: storage.length }, (_, index) => {
    const name = storage.key(index) ?? '';
    return { name, value: storage.getItem(name) ?? '' };
  });

export async function readStorage(): Promise<OriginStorage> {
  const databases = await indexedDB.databases();
  return {
    origin,
    localStorage: entriesOf(localStorage),
    sessionStorage: entriesOf(sessionStorage),
    indexedDB: await Promise.all(databases.map(({ name = '' }) => readDatabase(name))),
  };
}

export async function writeStorage(storage: OriginStorage): Promise<void> {
  for (const { name, value } of storage.localStorage) localStorage.setItem(name, value);
  for (const { name, value } of storage.sessionStorage ?? []) sessionStorage.setItem(name, value);
  for (const database of storage.indexedDB ?? []) await writeDatabase(database as Database);
}

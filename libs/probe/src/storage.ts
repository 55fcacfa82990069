// An origin's storage, in the form that Playwright reads and writes.

interface Keyed {
  name: string;
  keyPath?: string;
  keyPathArray?: string[];
}

export interface Database {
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
    request.addEventListener('error', () => reject(new Error(String(request.error))));
  });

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

export async function readDatabases(): Promise<Database[]> {
  const saved: Database[] = [];
  for (const { name = '' } of await indexedDB.databases()) {
    const database = await resultOf(indexedDB.open(name));
    const reading = [...database.objectStoreNames].map((store) =>
      readStore(database.transaction(store).objectStore(store)),
    );
    const stores = await Promise.all(reading).finally(() => database.close());
    saved.push({ name, version: database.version, stores });
  }
  return saved;
}

export async function writeDatabases(databases: Database[]): Promise<void> {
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
}

/** Whether JSON can hold a value with no loss. */
export function isPlain(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return typeof value !== 'bigint';
  const isContainer = /^\[object (Object|Array)]$/.test(Object.prototype.toString.call(value));
  return isContainer && Object.values(value).every(isPlain);
}

/** Playwright has an encoding of its own for what isn't plain. */
export const hasEncodedRecords = (databases: Database[]): boolean =>
  databases.some(({ stores }) =>
    stores.some(({ records }) =>
      records.some((record) => 'keyEncoded' in record || 'valueEncoded' in record),
    ),
  );

export const entriesOf = (storage: Storage): { name: string; value: string }[] =>
  Array.from({ length: storage.length }, (_, index) => {
    const name = storage.key(index) ?? '';
    return { name, value: storage.getItem(name) ?? '' };
  });

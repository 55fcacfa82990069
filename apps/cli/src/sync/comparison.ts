import { posix } from 'node:path';
import { dataOf, type Schemas } from '@matinee/api-client';
import { pagesOf } from '@matinee/basics';
import { type Fingerprint, fingerprintSchema } from '@matinee/heal';
import {
  directoryOf,
  Layout,
  pathBeside,
  type Reference,
  safeFileName,
  withReferences,
} from '@matinee/portable';
import type { Test } from '@matinee/steps';
import type { Connection } from '../run/server/connection.ts';
import { type Lock, type LockEntry, lockName, readLock } from './lock.ts';
import { type LocalTest, type Mirror, sha256 } from './mirror.ts';

export interface RemoteTest extends Omit<Schemas['TestContent'], 'test' | 'fingerprints'> {
  test: Test;
  fingerprints: Fingerprint[];
}

export interface RemoteFile {
  id: string;
  name: string;
  hash: string;
}

/** One test: in the folder, on the server, and as it was when they last agreed. */
export interface Pair {
  /** Its id. For a test that the server has never had, a name that no id can be. */
  key: string;
  local?: LocalTest;
  remote?: RemoteTest;
  base?: LockEntry & { path: string };
}

/** Which side has changed a test since they last agreed. */
type Changed = 'neither' | 'local' | 'remote' | 'both';

function inFieldOrder(_field: string, value: unknown): unknown {
  if (value === null || typeof value !== 'object' || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).toSorted(([a], [b]) => (a < b ? -1 : 1)));
}

// Lock files hold these, so the recipe is a part of their format.
export const digest = (value: unknown): string =>
  sha256(JSON.stringify(value, inFieldOrder)).slice(0, 16);
export const digestFingerprints = (list: Fingerprint[]): string =>
  digest(fingerprintSchema.array().parse(list));

/** The same for a file in the folder and its upload. */
export const fileIdentity = (name: string, hash: string): string => `${hash}/${safeFileName(name)}`;

export const isLive = (pair: Pair): pair is Pair & { remote: RemoteTest } =>
  pair.remote?.revision.deleted === false;

/** Pairs files with the server's tests, and tells which side has changed each. */
export class Comparison {
  readonly pairs: Pair[];
  readonly layout: Layout;
  readonly byPath = new Map<string, Pair>();
  readonly byKey: Map<string, Pair>;

  static async read(mirror: Mirror, server: Connection): Promise<Comparison> {
    const lock = readLock(mirror.root);
    const locals = mirror.readTests([...lock.keys()]);
    const remotes: RemoteTest[] = [];
    const files = new Map<string, RemoteFile>();
    const pages = pagesOf((cursor) => {
      const params = { query: { cursor, limit: 200 } };
      return server.persist((api) => dataOf(api.GET('/api/v1/ui-tests/contents', { params })));
    });
    for await (const page of pages) {
      remotes.push(...(page.tests as RemoteTest[]));
      for (const file of page.files) files.set(file.id, file);
    }
    return new Comparison(mirror, files, locals, remotes, lock);
  }

  private constructor(
    readonly mirror: Mirror,
    readonly files: Map<string, RemoteFile>,
    locals: LocalTest[],
    remotes: RemoteTest[],
    lock: Lock,
  ) {
    this.layout = new Layout(mirror.exists);
    this.layout.reserve(lockName);
    this.byKey = new Map(remotes.map((remote) => [remote.id, { key: remote.id, remote }]));
    // An id that the server has never had is another server's. Its file counts as new, never as deleted.
    for (const [path, entry] of lock) {
      const pair = this.byKey.get(entry.id);
      if (pair) pair.base = { ...entry, path };
      if (pair) this.layout.reserve(path);
      if (mirror.owns(path) && path === posix.normalize(path) && !/(^|\/)\./.test(path))
        this.layout.pair(directoryOf(path), entry.folder);
    }
    for (const { path } of locals) {
      this.layout.reserve(path);
      this.layout.pair(directoryOf(path), this.layout.folderOf(directoryOf(path)));
    }
    this.match(locals);
    this.pairs = [...this.byKey.values()];
  }

  folderOf({ local, base }: Pair): string {
    const directory = directoryOf(local?.path ?? '');
    return base && directoryOf(base.path) === directory
      ? base.folder
      : this.layout.folderOf(directory);
  }

  /** What a reference in a file leads to, in terms that are the same on the server. */
  resolve({ path }: LocalTest, { kind, value }: Reference): string | undefined {
    const target = pathBeside(path, value);
    if (kind === 'test') return this.pairAt(target)?.key;
    const hash = this.mirror.hashOf(target);
    return hash && fileIdentity(posix.basename(target), hash);
  }

  pairAt(path: string): Pair | undefined {
    return this.byPath.get(path) ?? this.byPath.get(path.normalize('NFC'));
  }

  localHash(pair: Pair): string | undefined {
    const { local } = pair;
    return (
      local &&
      digest([this.folderOf(pair), withReferences(local.test, (each) => this.resolve(local, each))])
    );
  }

  remoteHash(pair: Pair): string | undefined {
    if (!isLive(pair)) return undefined;
    const neutral = withReferences(pair.remote.test, ({ kind, value }) => {
      const file = kind === 'file' ? this.files.get(value) : undefined;
      return file && fileIdentity(file.name, file.hash);
    });
    return digest([pair.remote.revision.folder, neutral]);
  }

  changed(pair: Pair): Changed {
    const [local, remote, base] = [this.localHash(pair), this.remoteHash(pair), pair.base?.hash];
    if (local === remote) return 'neither';
    return remote === base ? 'local' : local === base ? 'remote' : 'both';
  }

  /** By the lock's path, then as a file that was moved, then by folder and name. */
  private match(locals: LocalTest[]): void {
    const unmatched = new Set(locals);
    const join = (pair: Pair, local: LocalTest): void => {
      pair.local = local;
      this.byPath.set(local.path, pair).set(local.path.normalize('NFC'), pair);
      unmatched.delete(local);
    };
    const matchBy = (
      ofPair: (pair: Pair) => string | undefined,
      ofLocal: (local: LocalTest) => string,
      mustBeAlone = false,
    ): void => {
      const waiting = groupBy(
        [...this.byKey.values()].filter(({ local }) => !local),
        ofPair,
      );
      for (const [clue, group] of groupBy([...unmatched], ofLocal)) {
        const pairs = waiting.get(clue) ?? [];
        if (mustBeAlone && (pairs.length > 1 || group.length > 1)) continue;
        for (const [index, pair] of pairs.entries()) if (group[index]) join(pair, group[index]);
      }
    };
    const stepsIn = (test: Test): string =>
      digest([test.name, withReferences(test, () => '').steps]);
    const inFolder = (clue: (test: Test) => string): void =>
      matchBy(
        (pair) =>
          !pair.base && isLive(pair)
            ? digest([pair.remote.revision.folder, clue(pair.remote.test)])
            : undefined,
        ({ path, test }) => digest([this.layout.folderOf(directoryOf(path)), clue(test)]),
      );

    matchBy(
      ({ base }) => base?.path.normalize('NFC'),
      ({ path }) => path.normalize('NFC'),
    );
    matchBy(
      ({ base, remote }) => base && remote && stepsIn(remote.test),
      ({ test }) => stepsIn(test),
    );
    matchBy(
      ({ base }) => base?.name,
      ({ test }) => test.name,
      true,
    );
    inFolder(stepsIn);
    inFolder(({ name }) => name);
    for (const local of unmatched) {
      const pair = { key: `new:${local.path}` };
      this.byKey.set(pair.key, pair);
      join(pair, local);
    }
  }
}

function groupBy<Item>(
  items: Item[],
  keyOf: (item: Item) => string | undefined,
): Map<string | undefined, Item[]> {
  const groups = new Map<string | undefined, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

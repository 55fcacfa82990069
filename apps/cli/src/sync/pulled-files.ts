import { posix } from 'node:path';
import { filesFolder, pathBeside, referencesIn, safeFileName } from '@matinee/portable';
import { type Comparison, fileIdentity, type Pair, type RemoteFile } from './comparison.ts';

/** Chooses where a pull puts uploads and rows. A file that another test still needs is never replaced. */
export class PulledFiles {
  /** The files to download, by the path that each goes to. */
  readonly wanted = new Map<string, RemoteFile>();
  private readonly places = new Map<string, string>();
  /** Files that only the tests being replaced name. */
  private readonly spare = new Set<string>();

  constructor(
    private readonly comparison: Comparison,
    taken: Set<Pair>,
  ) {
    const { pairs, mirror, layout, files } = comparison;
    for (const path of [...taken].flatMap((pair) => this.pathsOf(pair))) this.spare.add(path);
    for (const pair of pairs) {
      for (const path of this.pathsOf(pair)) {
        this.places.set(this.identityAt(path), path);
        layout.reserve(path);
        if (!taken.has(pair) || !mirror.owns(path)) this.spare.delete(path);
      }
    }
    for (const pair of taken) {
      for (const { value } of pair.remote?.revision.deleted === false
        ? referencesIn(pair.remote.test)
        : []) {
        const file = files.get(value);
        if (file) this.spare.delete(this.existing(pair, file) ?? '');
      }
    }
  }

  pathFor(pair: Pair, file: RemoteFile): string {
    const existing = this.existing(pair, file);
    if (existing !== undefined) return existing;
    const name = safeFileName(file.name);
    const path =
      this.pathsOf(pair).find(
        (old) => this.spare.has(old) && safeFileName(posix.basename(old)) === name,
      ) ?? this.comparison.layout.placeFile(file.name);
    this.spare.delete(path);
    this.places.set(fileIdentity(file.name, file.hash), path);
    this.wanted.set(path, file);
    return path;
  }

  /** Those that a pull once wrote, and that no test names any more. */
  unused(): string[] {
    return [...this.spare].filter((path) => path.startsWith(`${filesFolder}/`));
  }

  private existing(pair: Pair, { name, hash }: RemoteFile): string | undefined {
    const identity = fileIdentity(name, hash);
    return (
      this.pathsOf(pair).find((path) => this.identityAt(path) === identity) ??
      this.places.get(identity)
    );
  }

  private identityAt(path: string): string {
    return fileIdentity(posix.basename(path), this.comparison.mirror.hashOf(path) ?? '');
  }

  private pathsOf({ local }: Pair): string[] {
    if (!local) return [];
    return referencesIn(local.test)
      .filter(({ kind }) => kind === 'file')
      .map(({ value }) => pathBeside(local.path, value))
      .filter((path) => this.comparison.mirror.hashOf(path) !== undefined);
  }
}

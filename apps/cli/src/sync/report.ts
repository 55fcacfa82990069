import { counted } from '@matinee/basics';
import { oneLine, paint } from '../style.ts';
import type { Comparison, Pair } from './comparison.ts';
import type { SyncOptions } from './options.ts';

export function nameOf({ mirror }: Comparison, { local, base, remote }: Pair): string {
  const path = local?.path ?? base?.path;
  return path === undefined ? `"${remote?.test.name}"` : mirror.locate(path);
}

export function remoteChange({ remote, base }: Pair): string {
  if (!remote || remote.revision.deleted) return 'it was deleted on the server';
  const { folder, version } = remote.revision;
  return base && base.folder !== folder
    ? `it was moved to the folder "${folder}" on the server`
    : `the server has version ${version}, which ${remote.savedBy} saved at ${remote.savedAt}`;
}

export const localChange = ({ local, base }: Pair): string =>
  !local ? 'deleted here' : base ? 'changed here' : 'new here';

/** Gives the exit code. */
export function refuse(comparison: Comparison, conflicts: Pair[]): number {
  for (const pair of conflicts)
    console.error(
      oneLine(`${nameOf(comparison, pair)}: ${localChange(pair)}, and ${remoteChange(pair)}`),
    );
  console.error(
    `Nothing was changed, because both sides have changed ${counted(conflicts.length, 'test')}.\n` +
      "`matinee push --force` keeps your files, and `matinee pull --force` takes the server's tests.",
  );
  return 1;
}

export type Line = [verb: string, what: string];

export function report(done: Line[], notes: string[], { dryRun }: SyncOptions): void {
  for (const [verb, what] of done)
    console.log(`${paint('green', verb.padEnd(13))}${oneLine(what)}`);
  for (const note of notes) console.log(paint('yellow', oneLine(note)));
  const count = counted(done.length, 'change');
  console.log(
    done.length === 0
      ? 'Nothing to change.'
      : dryRun
        ? `${count} would be made.`
        : `Made ${count}.`,
  );
}

import type { FileContent, Outcome } from '@matinee/replay';
import { commit } from './actions.ts';
import type { Held } from './finding.ts';

/** Gives files to a file input. */
export function setFiles({ world, ref }: Held, files: FileContent[]): Promise<Outcome> {
  const encoded = files.map(({ name, contentType, data }) => ({
    name,
    contentType,
    base64: data.toString('base64'),
  }));
  return commit(world.call('setFiles', ref, encoded));
}

import type { EncodedFile } from '@matinee/probe';
import {
  AppFault,
  type FileChooser,
  type FileContent,
  type Files,
  type Outcome,
} from '@matinee/replay';
import pTimeout from 'p-timeout';
import { commit, tryOn } from './actions.ts';
import type { Held } from './finding.ts';
import { click } from './pointer.ts';
import type { WebSession } from './session.ts';

const chooserMs = 1000;

export const encodeFiles = (files: FileContent[]): EncodedFile[] =>
  files.map(({ name, contentType, data }) => ({
    name,
    contentType,
    base64: data.toString('base64'),
  }));

/** Gives files to a file input. */
export function setFiles({ world, ref }: Held, files: FileContent[]): Promise<Outcome> {
  return commit(world.call('setFiles', ref, encodeFiles(files)));
}

export function uploadOf(
  session: WebSession,
  handleChooser: Files['handleChooser'],
  isTakenOver?: () => Promise<unknown>,
): Files['upload'] {
  async function throughChooser(
    held: Held,
    files: FileContent[],
    timeoutMs: number,
  ): Promise<Outcome> {
    let onOpened: (chooser?: FileChooser) => void;
    const opened = new Promise<FileChooser | undefined>((resolve) => (onOpened = resolve));
    const stop = handleChooser((chooser) => onOpened(chooser));
    let timer;
    try {
      await isTakenOver?.();
      const outcome = await click(held);
      if (outcome) return outcome;
      timer = setTimeout(() => onOpened(), timeoutMs);
      const early = await pTimeout(opened, {
        milliseconds: Math.min(chooserMs, timeoutMs / 2),
        message: false,
      });
      // A zone may take only files that are dropped on it.
      if (!early && (await commit(held.world.call('dropFiles', held.ref, encodeFiles(files)))))
        return undefined;
      const chooser = await opened;
      if (!chooser)
        throw new AppFault(
          'The element was clicked, but no file chooser opened, and it takes no dropped files',
        );
      await chooser.choose(files);
      return undefined;
    } finally {
      clearTimeout(timer);
      stop();
    }
  }
  return (element, files, timeoutMs) =>
    tryOn(session, element, (held) =>
      element.control === 'file' ? setFiles(held, files) : throughChooser(held, files, timeoutMs),
    );
}

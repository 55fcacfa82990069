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
import type { ProbeElement } from './finding.ts';
import { click } from './pointer.ts';
import type { WebSession } from './session.ts';
import type { World } from './world.ts';

const chooserMs = 1000;

// Chromium exits on a message of more than 100 MB.
const partBytes = 3_000_000;

/** Hands the files' content to the probe, for its next call that takes files. */
export async function sendFiles(world: World, files: FileContent[]): Promise<EncodedFile[]> {
  let number = 0;
  for (const { data } of files)
    for (let start = 0; start < data.length; start += partBytes)
      await world.call('addFilePart', number++, data.toString('base64', start, start + partBytes));
  return files.map(({ name, contentType, data }) => ({
    name,
    contentType,
    parts: Math.ceil(data.length / partBytes),
  }));
}

/** Gives files to a file input. */
export async function setFiles(
  { world, ref }: ProbeElement,
  files: FileContent[],
): Promise<Outcome> {
  return commit(world.call('setFiles', ref, await sendFiles(world, files)));
}

export function uploadOf(
  session: WebSession,
  handleChooser: Files['handleChooser'],
  isTakenOver?: () => Promise<unknown>,
): Files['upload'] {
  async function throughChooser(
    held: ProbeElement,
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
      const { world, ref } = held;
      if (!early && (await commit(world.call('dropFiles', ref, await sendFiles(world, files)))))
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

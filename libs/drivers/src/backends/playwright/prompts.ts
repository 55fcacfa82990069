// What a page stops to ask for: dialogs and files.
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import {
  AppFault,
  type FileContent,
  type Dialog,
  type Driver,
  type FileChooser,
  type Files,
} from '@matinee/replay';
import type { FileChooser as PageChooser, Dialog as PageDialog, Page } from 'playwright-core';
import { causeOf, ignore } from '../../base/errors.ts';
import { Listeners } from '../../base/listeners.ts';
import { dialogHandlers } from '../../web/dialogs.ts';
import { uploadOf } from '../../web/files.ts';
import type { Session } from './session.ts';
import type { User } from './user.ts';

async function originOf(user: User, dialog: PageDialog): Promise<string> {
  const page = dialog.page();
  const tab = page && user.tabOf(page);
  return tab === user.tab && dialog.type() === 'prompt'
    ? tab.dialogOrigin()
    : (URL.parse(page?.url() ?? '')?.origin ?? 'null');
}

export function dialogsOf(session: Session): Driver['dialogs'] {
  const handlers = dialogHandlers();
  async function ask(user: User, dialog: PageDialog): Promise<void> {
    const origin = await originOf(user, dialog);
    handlers.latest?.({
      kind: dialog.type() as Dialog['kind'],
      message: dialog.message(),
      defaultText: dialog.defaultValue(),
      origin,
      answer({ accept, text = dialog.defaultValue() }) {
        const page = dialog.page();
        if (page) user.tabOf(page).answers.emit({ dialog: dialog.type(), accept, text });
        return (accept ? dialog.accept(text) : dialog.dismiss()).catch(ignore);
      },
    });
  }
  void session.forEachUser((user) => {
    user.context.on('dialog', (dialog) => void ask(user, dialog));
  });
  return { handle: handlers.add };
}

/** Playwright sends content in one message, so more than this goes by way of the disk. */
const maxSentBytes = 20_000_000;

/** The browser reads them when the page does, so they stay until it closes. */
async function onDisk(files: FileContent[], closed: AbortSignal): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), 'matinee-upload-'));
  const remove = (): void => void rm(folder, { recursive: true, force: true }).catch(ignore);
  if (closed.aborted) remove();
  closed.addEventListener('abort', remove);
  return Promise.all(
    files.map(async ({ name, data }, index) => {
      await mkdir(join(folder, String(index)));
      const path = join(folder, String(index), basename(name));
      await writeFile(path, data);
      return path;
    }),
  );
}

function neutral(chooser: PageChooser, closed: AbortSignal): FileChooser {
  return {
    multiple: chooser.isMultiple(),
    async choose(files) {
      if (files.length > 1 && !chooser.isMultiple())
        throw new AppFault('The file chooser takes only one file');
      const payloads = files.map(({ name, contentType, data }) => ({
        name,
        mimeType: contentType,
        buffer: data,
      }));
      const bytes = files.reduce((sum, { data }) => sum + data.length, 0);
      await chooser
        .setFiles(bytes > maxSentBytes ? await onDisk(files, closed) : payloads)
        .catch((error: unknown) => Promise.reject(new Error(causeOf(error))));
    },
  };
}

export function filesOf(session: Session): Files {
  const handlers = new Listeners<FileChooser>();
  const onChooser = (chooser: PageChooser): void =>
    handlers.latest?.(neutral(chooser, session.lost.signal));
  // Choosers are taken over only while someone handles them, so a real window keeps its own.
  const watched = new Set<Page>();
  function update(): void {
    const { page } = session.tab;
    if (handlers.latest && !watched.has(page)) watched.add(page.on('filechooser', onChooser));
    if (handlers.latest) return;
    for (const each of watched) each.off('filechooser', onChooser);
    watched.clear();
  }
  session.changes.add(update);

  const handleChooser: Files['handleChooser'] = (handler) => {
    const remove = handlers.add(handler);
    update();
    return () => {
      remove();
      update();
    };
  };

  // Input reaches the page by another way than the order to take choosers over, and could overtake it.
  const isTakenOver = (): Promise<unknown> => session.tab.page.title().catch(ignore);
  return { handleChooser, upload: uploadOf(session, handleChooser, isTakenOver) };
}

// A browser has one clipboard for all its runs, so each run keeps track of what its own pages copy.
import { clipboardBinding, clipboardSource } from '@matinee/probe';
import type { Session } from './session.ts';

const readBinding = '__matineeClipboard';

/** A page that reads what another run has copied gets this run's text in its place. */
const readOwnScript = `if (isSecureContext) {
  const { clipboard } = navigator;
  const [read, readText] = [clipboard.read.bind(clipboard), clipboard.readText.bind(clipboard)];
  clipboard.readText = () => readText().then(async () => (await ${readBinding}()) ?? '');
  clipboard.read = async (...given) => {
    const [items, text, own] = await Promise.all([read(...given), readText(), ${readBinding}()]);
    return text === own ? items : [new ClipboardItem({ 'text/plain': new Blob([own ?? ''], { type: 'text/plain' }) })];
  };
}`;

const watched = new WeakMap<Session, Promise<unknown>>();

export function watchClipboard(session: Session): Promise<unknown> {
  const watching =
    watched.get(session) ??
    session.forEachUser(async ({ context }) => {
      await context.exposeFunction(
        clipboardBinding,
        (text: unknown) => void (session.copied = String(text)),
      );
      await context.addInitScript(clipboardSource);
    });
  watched.set(session, watching);
  return watching;
}

/** For a run whose pages may read the clipboard. Call it before the first user is opened. */
export function readOnlyOwnCopies(session: Session): void {
  void watchClipboard(session);
  void session.forEachUser(async ({ context }) => {
    await context.exposeFunction(readBinding, () => session.copied);
    await context.addInitScript(readOwnScript);
  });
}

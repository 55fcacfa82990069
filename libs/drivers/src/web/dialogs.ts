import type { Dialog } from '@matinee/replay';
import { Listeners } from '../base/listeners.ts';

/** With no other handler, an alert or `beforeunload` is accepted and any other dialog is dismissed. */
export function dialogHandlers(): Listeners<Dialog> {
  const handlers = new Listeners<Dialog>();
  handlers.add(
    ({ kind, answer }) => void answer({ accept: kind === 'alert' || kind === 'beforeunload' }),
  );
  return handlers;
}

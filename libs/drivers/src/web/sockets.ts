import type { SocketEvent } from '@matinee/replay';

/** Reads what `socketsSource` reported. A page can call its binding with anything. */
export function socketEventIn(json: string): SocketEvent {
  try {
    const { kind, url, text } = JSON.parse(json) as Record<string, unknown>;
    if (kind === 'opened') return { kind, url: String(url) };
    if (kind === 'sent' || kind === 'received')
      return { kind, url: String(url), text: String(text) };
  } catch {
    // It counts as a message that was missed.
  }
  return { kind: 'unseen' };
}

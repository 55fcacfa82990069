import type { Lifecycle } from '@matinee/service-kit';
import type { WebSocket } from 'ws';

export const renewMs = 5000;
/** How long a bridge or an attachment is trusted after its replica last renewed it. */
export const leaseMs = 20_000;
export const maxCdpBytes = 128 * 2 ** 20;
const unansweredPings = 6;

/** Ends a socket whose other end has vanished, or when the service stops. */
export function supervise(socket: WebSocket, { stopping }: Lifecycle): void {
  let unanswered = 0;
  const answered = (): void => void (unanswered = 0);
  const end = (): void => socket.terminate();
  const timer = setInterval(
    () => (++unanswered > unansweredPings ? end() : socket.ping()),
    renewMs,
  );
  stopping.addEventListener('abort', end);
  socket.on('pong', answered).on('message', answered);
  socket.once('close', () => {
    clearInterval(timer);
    stopping.removeEventListener('abort', end);
  });
}

/** A reader that has fallen this far behind is cut off, so that it can't fill our memory. */
export function sendBounded(socket: WebSocket, data: Buffer, binary: boolean): void {
  if (socket.bufferedAmount > maxCdpBytes) socket.terminate();
  else socket.send(data, { binary });
}

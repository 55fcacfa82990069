// WebSocket messages pass no proxy or route, so they are noted and held in the page.
import type { MessageOrder } from '@matinee/replay/work';
import { currentTrigger } from './causes.ts';
import { noteSetOff } from './requests.ts';
import { wrap } from './wrap.ts';

let held: (() => unknown)[] | undefined;

export function trackMessages(): void {
  wrap(globalThis.WebSocket?.prototype, 'send', (send, given, self) => {
    const socket = self as WebSocket;
    if (socket.readyState !== WebSocket.OPEN) return send(...given);
    // The answer to a server's ping follows from no input.
    const trigger =
      Reflect.get(globalThis, 'event')?.target === socket ? undefined : currentTrigger();
    if (trigger) noteSetOff('WS', socket.url, trigger);
    if (!held) return send(...given);
    held.push(() => send(...given));
    return undefined;
  });
}

export function holdMessages(order: MessageOrder): void {
  if (order === 'send') for (const send of held?.splice(0) ?? []) send();
  held = order === 'hold' ? (held ?? []) : undefined;
}

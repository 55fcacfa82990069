import { EventEmitter, once } from 'node:events';
import { connect } from 'node:net';
import type { CDPSession } from 'playwright-core';
import { WebSocket } from 'ws';

/** As much of a CDP session as we use. Playwright's types describe the protocol. */
export type Cdp = Pick<CDPSession, 'send' | 'on' | 'off'>;

interface Message {
  id?: number;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export interface Connection {
  cdp: Cdp;
  /** From now on, commands go to this target's session. A connection has one. */
  attach: (targetId: string) => Promise<void>;
  closed: Promise<void>;
  close: () => void;
}

export async function openConnection(socketPath: string): Promise<Connection> {
  const pipe = connect(socketPath);
  const socket = new WebSocket('ws://localhost/', {
    createConnection: () => pipe,
    // A mask guards proxies on the way, and a Unix socket has none.
    generateMask: (mask) => mask.fill(0),
    perMessageDeflate: false,
  });
  const events = new EventEmitter().setMaxListeners(0);
  const waiting = new Map<number, (message: Message) => void>();
  const gone = { error: { message: 'The browser has been closed' } };
  let sessionId: string | undefined;
  let lastId = 0;

  socket.on('message', (data: Buffer) => {
    const message = JSON.parse(data.toString()) as Message;
    if (message.id === undefined) return void events.emit(message.method ?? '', message.params);
    waiting.get(message.id)?.(message);
    waiting.delete(message.id);
  });
  const closed = new Promise<void>((resolve) => {
    socket
      .on('error', () => socket.terminate())
      .on('close', () => {
        resolve();
        for (const answer of waiting.values()) answer(gone);
      });
  });
  await once(socket, 'open');

  const send = (method: string, params = {}): Promise<unknown> =>
    new Promise((resolve, reject) => {
      const answer = ({ result, error }: Message): void =>
        error ? reject(new Error(error.message)) : resolve(result);
      if (socket.readyState !== WebSocket.OPEN) return answer(gone);
      waiting.set((lastId += 1), answer);
      // Commands that are sent together leave in one write, as each wakes the other process.
      pipe.cork();
      process.nextTick(() => pipe.uncork());
      socket.send(JSON.stringify({ id: lastId, method, params, sessionId }));
    });
  const cdp = Object.assign(events, { send }) as unknown as Cdp;
  return {
    cdp,
    async attach(targetId) {
      ({ sessionId } = await cdp.send('Target.attachToTarget', { targetId, flatten: true }));
    },
    closed,
    close: () => socket.terminate(),
  };
}

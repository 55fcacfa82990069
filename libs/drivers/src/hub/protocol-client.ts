import { EventEmitter, once } from 'node:events';
import { WebSocket } from 'ws';
import type { Cdp } from '../backends/lightweight/connection.ts';

interface Message {
  id?: number;
  sessionId?: string;
  method?: string;
  params?: unknown;
  result?: unknown;
  /** CDP's is an object, and BiDi's a code. */
  error?: string | { message: string };
}

export async function openSocket(url: string): Promise<WebSocket> {
  const socket = new WebSocket(url, { perMessageDeflate: false, maxPayload: 256 * 2 ** 20 });
  await once(socket, 'open');
  return socket.on('error', () => socket.terminate());
}

/** Our own connection to a session's browser. CDP and BiDi frame their messages alike. */
export class ProtocolClient {
  private readonly closing = new AbortController();
  readonly lost = this.closing.signal;
  private readonly sessions = new Map<string | undefined, EventEmitter>();
  private readonly waiting = new Map<number, (message: Message) => void>();
  private lastId = 0;

  constructor(private readonly socket: WebSocket) {
    socket.on('message', (data: Buffer) => {
      const message = JSON.parse(data.toString()) as Message;
      const { id, sessionId, method = '', params } = message;
      if (id === undefined) return void this.sessions.get(sessionId)?.emit(method, params);
      this.waiting.get(id)?.(message);
      this.waiting.delete(id);
    });
    socket.on('close', () => {
      this.closing.abort();
      for (const answer of this.waiting.values()) answer({ error: 'The browser has closed' });
    });
  }

  send<Result>(method: string, params: object = {}, sessionId?: string): Promise<Result> {
    return new Promise((resolve, reject) => {
      if (this.lost.aborted) throw new Error('The browser has closed');
      this.waiting.set((this.lastId += 1), ({ result, error }) =>
        error === undefined
          ? resolve(result as Result)
          : reject(new Error(typeof error === 'string' ? error : error.message)),
      );
      this.socket.send(JSON.stringify({ id: this.lastId, method, params, sessionId }));
    });
  }

  events(sessionId?: string): EventEmitter {
    const events = this.sessions.get(sessionId) ?? new EventEmitter();
    this.sessions.set(sessionId, events);
    return events;
  }

  /** With no id, the browser's own. */
  cdp(sessionId?: string): Cdp {
    const send = (method: string, params?: object): unknown => this.send(method, params, sessionId);
    return Object.assign(this.events(sessionId), { send }) as unknown as Cdp;
  }

  forget(sessionId: string): void {
    this.sessions.delete(sessionId);
  }
}

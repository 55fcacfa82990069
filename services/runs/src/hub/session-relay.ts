import { once } from 'node:events';
import { Agent, type ClientRequestArgs, type IncomingMessage, request } from 'node:http';
import { addAbortSignal, type Duplex, finished } from 'node:stream';
import { currentIdentity, inNamespace, JobChannel, Lifecycle, Tunnel } from '@matinee/service-kit';
import { Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { HubSessions, noSuchSession } from './hub-sessions.ts';

/** Keeps tunnels open between commands. A request's host is its session's id and namespace. */
class TunnelAgent extends Agent {
  constructor(private readonly connect: (id: string, namespace: string) => Promise<Duplex>) {
    super({ keepAlive: true });
  }

  override createConnection(
    { host }: ClientRequestArgs,
    done: (error: Error | null, tunnel?: Duplex) => void,
  ): undefined {
    const [id = '', namespace = ''] = (host ?? '').split('.').map(fromHex);
    this.connect(id, namespace).then((tunnel) => done(null, tunnel), done);
  }
}

interface Command {
  method: string;
  path: string;
  body?: Buffer;
  signal?: AbortSignal;
}

const toHex = (text: string): string => Buffer.from(text).toString('hex');
const fromHex = (hex: string): string => Buffer.from(hex, 'hex').toString();

/** Passes a client's commands and sockets to its session's runner, which alone judges them. */
@Injectable()
export class SessionRelay implements OnApplicationShutdown {
  private readonly agent = new TunnelAgent((id, namespace) => this.connect(id, namespace));

  constructor(
    private readonly sessions: HubSessions,
    private readonly channel: JobChannel,
    private readonly lifecycle: Lifecycle,
  ) {}

  async send(id: string, { body, ...command }: Command): Promise<IncomingMessage> {
    const host = [id, currentIdentity().namespace].map(toHex).join('.');
    const sent = request({ agent: this.agent, host, ...command, headers: { host: 'runner' } });
    try {
      const [reply] = (await once(sent.end(body), 'response')) as [IncomingMessage];
      sent.on('error', () => undefined);
      return reply;
    } catch {
      // A tunnel outlasts any outage, so it breaks only when its session is over.
      throw noSuchSession(await this.sessions.find(id));
    }
  }

  /** Hands a request for a WebSocket to the runner, and then passes bytes both ways. */
  async upgrade(id: string, path: string, reply: FastifyReply): Promise<void> {
    const tunnel = await this.connect(id, currentIdentity().namespace);
    const { headers, socket } = reply.hijack().request.raw;
    const lines = Object.entries(headers)
      .filter(([name]) => /^(host|connection|upgrade|sec-websocket-\w+)$/.test(name))
      .map(([name, value]) => `${name}: ${String(value)}`);
    tunnel.write([`GET ${path} HTTP/1.1`, ...lines, '', ''].join('\r\n'));
    addAbortSignal(this.lifecycle.stopping, tunnel);
    socket.pipe(tunnel).pipe(socket);
    finished(socket, () => tunnel.destroy());
    // A socket that nothing reads would never see its other end close.
    finished(tunnel, () => socket.unpipe().resume().end());
  }

  onApplicationShutdown(): void {
    this.agent.destroy();
  }

  private async connect(id: string, namespace: string): Promise<Duplex> {
    const find = (): ReturnType<HubSessions['find']> =>
      inNamespace(namespace, () => this.sessions.find(id));
    const state = await find();
    if (state?.status !== 'running') throw noSuchSession(state);
    const isRunning = (): Promise<boolean> =>
      find().then(
        (now) => now?.status === 'running',
        () => true,
      );
    return new Tunnel(this.channel, state.jobId, isRunning);
  }
}

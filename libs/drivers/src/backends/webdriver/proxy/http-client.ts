import {
  Agent,
  type ClientRequest,
  type IncomingMessage,
  request,
  type RequestOptions,
} from 'node:http';
import type { Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { type Endpoint, endpointOf } from '@matinee/guard';
import type { Reply } from '@matinee/replay';
import { SocksClient } from 'socks';
import { TlsEnds } from '../../../network/core/tls.ts';
import type { ProxyChain } from '../../../network/proxy-chain.ts';

// Node's own limit is 16 kB, far below what browsers and servers take.
export const maxHeaderSize = 1024 * 1024;
/** Shorter than servers keep an idle connection, so that no request meets one that is closing. */
const idleMs = 1000;

export const headersOf = ({ headers }: Pick<IncomingMessage, 'headers'>): Record<string, string> =>
  Object.fromEntries(
    Object.entries(headers).map(([name, value = '']) => [name, [value].flat().join('\n')]),
  );

/** Sends the tap's requests on to servers, by the run's way out. */
export class HttpClient {
  readonly tls: TlsEnds;
  private readonly agents = { 'http:': this.agentFor(false), 'https:': this.agentFor(true) };

  constructor(readonly proxies: ProxyChain) {
    this.tls = new TlsEnds({ ignoreTlsErrors: proxies.ignoresTlsErrors });
  }

  async connect(destination: Endpoint, isSecure: boolean): Promise<Socket> {
    const port = Number(new URL(this.proxies.proxy.server).port);
    const { socket } = await SocksClient.createConnection({
      command: 'connect',
      proxy: { host: '127.0.0.1', port, type: 5 },
      destination,
      set_tcp_nodelay: true,
    });
    socket.on('error', () => socket.destroy());
    return isSecure ? this.tls.toServer(socket, destination.host, false) : socket;
  }

  request(url: URL, options: RequestOptions): ClientRequest {
    return request({
      ...endpointOf(url),
      path: url.pathname + url.search,
      agent: this.agents[url.protocol === 'https:' ? 'https:' : 'http:'],
      maxHeaderSize,
      ...options,
      headers: { ...(options.headers as object), host: url.host },
    });
  }

  /** One whole exchange, with the cookies that its reply sets. */
  async fetch(
    url: URL,
    options: RequestOptions,
    body?: string,
  ): Promise<{ reply: Reply; cookies: string[] }> {
    const answer = await new Promise<IncomingMessage>((resolve, reject) => {
      this.request(url, options).on('response', resolve).on('error', reject).end(body);
    });
    const content = await buffer(answer);
    return {
      reply: {
        status: answer.statusCode ?? 0,
        headers: headersOf(answer),
        body: () => Promise.resolve(content),
      },
      cookies: answer.headers['set-cookie'] ?? [],
    };
  }

  async close(): Promise<void> {
    for (const agent of Object.values(this.agents)) agent.destroy();
    await this.proxies.close();
  }

  private agentFor(isSecure: boolean): Agent {
    const agent = new Agent({ keepAlive: true, timeout: idleMs });
    agent.createConnection = ({ host, port }, connected) => {
      this.connect({ host: host ?? '', port: Number(port) }, isSecure).then(
        (socket) => connected?.(null, socket),
        (error: Error) => (connected as (error: Error) => void)(error),
      );
      return undefined;
    };
    return agent;
  }
}

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { AddressRule } from '@matinee/guard';
import { agentPath, agentSource } from '@matinee/probe';
import type { Download, DriverOptions, Exchange, RuleCheck, SocketEvent } from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import { Listeners } from '../../../base/listeners.ts';
import { readBytes } from '../../../network/core/socks.ts';
import { openPorts } from '../../../network/egress-proxy.ts';
import { ProxyChain } from '../../../network/proxy-chain.ts';
import { UrlPatterns } from '../../../network/rules/network-rules.ts';
import { isBlankPage, BlankPages } from './blank-pages.ts';
import { copyOf } from './bodies.ts';
import { DocumentRequests } from './document-requests.ts';
import { maxHeaderSize, HttpClient } from './http-client.ts';
import { PendingRequests } from './pending-requests.ts';
import { ProxiedRequest } from './proxied-request.ts';
import { proxyWebSocket } from './sockets.ts';

const tlsHandshake = 0x16;
const maxPlaces = 50;

interface AgentPort {
  setUpScript: () => string;
  onMessages: (lines: string) => void;
}

/**
 * The proxy of one run's browsers. WebDriver tells nothing of the network, so requests, rules,
 * WebSockets and downloads are all read here, on the way to the egress that applies the address rule.
 */
export class InterceptingProxy {
  readonly exchanges = new Listeners<Exchange>();
  readonly sockets = new Listeners<SocketEvent>();
  readonly patterns = new UrlPatterns();
  readonly ruleUses = new Listeners<NetworkRule>();
  readonly downloads = new Listeners<Download>();
  readonly documents = new DocumentRequests();
  readonly loading = new PendingRequests();
  readonly blankPages = new BlankPages();
  /** The origins and paths at which the browser may have stored something. */
  readonly places = new Set<string>();
  wantedBodies?: string[];
  checkRule?: RuleCheck;
  private readonly server = createServer({
    maxHeaderSize,
    keepAliveTimeout: 0,
    requestTimeout: 0,
  });
  private readonly clients = new Set<Socket>();
  private readonly origins = new WeakMap<Duplex, string>();
  private port = 0;

  private constructor(
    readonly http: HttpClient,
    public rules: NetworkRule[],
    private readonly agent: AgentPort,
  ) {
    this.exchanges.add((exchange) => this.loading.add(exchange));
    this.server.on('connection', (client) => {
      this.clients.add(client);
      client.on('error', () => client.destroy()).on('close', () => this.clients.delete(client));
    });
    this.server.on('connect', ({ url = '', socket }) => {
      this.openTunnel(url, socket).catch(() => socket.destroy());
    });
    this.server.on('request', (request, response) => {
      this.answer(request, response).catch(() => response.destroy());
    });
    this.server.on('upgrade', (request, browser) => {
      const pass = async (): Promise<void> =>
        proxyWebSocket(http, this.urlOf(request), request, browser, (event) =>
          this.sockets.emit(event),
        );
      pass().catch(() => browser.destroy());
    });
  }

  static async open(
    { http, networkRules = [] }: DriverOptions,
    rule: AddressRule,
    agent: AgentPort,
  ): Promise<InterceptingProxy> {
    const proxy = new InterceptingProxy(
      new HttpClient(await ProxyChain.open(http, rule)),
      networkRules,
      agent,
    );
    await once(proxy.server.listen(0, '127.0.0.1'), 'listening');
    proxy.port = (proxy.server.address() as AddressInfo).port;
    openPorts.add(proxy.port);
    return proxy;
  }

  get address(): string {
    return `127.0.0.1:${this.port}`;
  }

  remember({ origin, pathname }: URL, isDocument: boolean, cookies: string[] = []): void {
    const paths = cookies.map((cookie) => /;\s*path=(\/[^;]*)/i.exec(cookie)?.[1] ?? pathname);
    for (const path of isDocument ? ['/', ...paths] : paths)
      if (this.places.size < maxPlaces) this.places.add(origin + path);
  }

  async close(): Promise<void> {
    openPorts.delete(this.port);
    for (const client of this.clients) client.destroy();
    await Promise.all([new Promise((resolve) => this.server.close(resolve)), this.http.close()]);
  }

  /** What comes through a tunnel is served like any other connection, once TLS is taken off it. */
  private async openTunnel(authority: string, client: Socket): Promise<void> {
    client.write('HTTP/1.1 200 OK\r\n\r\n');
    const first = await readBytes(client, 1);
    client.unshift(first);
    const isSecure = first[0] === tlsHandshake;
    const browser = isSecure ? await this.http.tls.toBrowser(client) : client;
    this.origins.set(browser, new URL(`${isSecure ? 'https' : 'http'}://${authority}`).origin);
    this.server.emit('connection', browser);
  }

  private urlOf({ socket, url = '' }: IncomingMessage): URL {
    const origin = this.origins.get(socket);
    return new URL(
      origin === undefined ? url.replace(/^ws/, 'http') : origin + url.replace(/^[^/].*/, '/'),
    );
  }

  private async answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = this.urlOf(request);
    if (isBlankPage(url.href)) return this.blankPages.serve(request, response);
    if (url.pathname !== agentPath) return new ProxiedRequest(this, url, request, response).carry();
    if (request.method === 'POST') {
      this.agent.onMessages(String(await copyOf(request)));
      return void response.writeHead(204).end();
    }
    response
      .writeHead(200, {
        'content-type': 'text/javascript; charset=utf-8',
        'cache-control': 'no-store',
      })
      .end(`${agentSource};${this.agent.setUpScript()}`);
  }
}

import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { AddressRule } from '@matinee/guard';
import { agentPath, agentSource } from '@matinee/probe';
import type { Download, DriverOptions, Exchange, SocketEvent } from '@matinee/replay';
import { Listeners } from '../../../base/listeners.ts';
import { selfSignedContext } from '../../../network/core/certificates.ts';
import { acceptTunnel, type HttpHandlers, serveHttp } from '../../../network/core/http.ts';
import { ProxyServer } from '../../../network/core/server.ts';
import { startsTls, terminateTls } from '../../../network/core/tls.ts';
import { ProxyChain } from '../../../network/proxy-chain.ts';
import { NetworkRules } from '../../../network/rules/network-rules.ts';
import { isBlankPage, BlankPages } from './blank-pages.ts';
import { copyOf } from './bodies.ts';
import { DocumentRequests } from './document-requests.ts';
import { HttpClient } from './http-client.ts';
import { PendingRequests } from './pending-requests.ts';
import { ProxiedRequest } from './proxied-request.ts';
import { proxyWebSocket } from './sockets.ts';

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
  readonly downloads = new Listeners<Download>();
  readonly documents = new DocumentRequests();
  readonly loading = new PendingRequests();
  readonly blankPages = new BlankPages();
  /** The origins and paths at which the browser may have stored something. */
  readonly places = new Set<string>();
  wantedBodies?: string[];
  private readonly server = new ProxyServer((client) => serveHttp(client, this.handlers));
  private readonly handlers: HttpHandlers = {
    request: (...given) => this.answer(...given),
    upgrade: (...given) => proxyWebSocket(this.http, ...given, (event) => this.sockets.emit(event)),
    connect: (...given) => this.openTunnel(...given),
  };

  private constructor(
    readonly http: HttpClient,
    readonly rules: NetworkRules,
    private readonly agent: AgentPort,
  ) {
    this.exchanges.add((exchange) => this.loading.add(exchange));
  }

  static async open(
    { http, networkRules }: DriverOptions,
    rule: AddressRule,
    agent: AgentPort,
  ): Promise<InterceptingProxy> {
    const proxy = new InterceptingProxy(
      new HttpClient(await ProxyChain.open(http, rule)),
      new NetworkRules(networkRules),
      agent,
    );
    await proxy.server.listen();
    return proxy;
  }

  get address(): string {
    return `127.0.0.1:${this.server.port}`;
  }

  remember({ origin, pathname }: URL, isDocument: boolean, cookies: string[] = []): void {
    const paths = cookies.map((cookie) => /;\s*path=(\/[^;]*)/i.exec(cookie)?.[1] ?? pathname);
    for (const path of isDocument ? ['/', ...paths] : paths)
      if (this.places.size < maxPlaces) this.places.add(origin + path);
  }

  async close(): Promise<void> {
    await Promise.all([this.server.close(), this.http.close()]);
  }

  /** What comes through a tunnel is served like any other connection, once TLS is taken off it. */
  private async openTunnel(authority: string, client: Socket): Promise<void> {
    acceptTunnel(client);
    const isSecure = await startsTls(client);
    const { origin } = new URL(`${isSecure ? 'https' : 'http'}://${authority}`);
    const browser = isSecure ? terminateTls(client, await selfSignedContext()) : client;
    serveHttp(browser, this.handlers, origin);
  }

  private async answer(
    url: URL,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    if (isBlankPage(url.href)) return this.blankPages.serve(request, response);
    if (url.pathname !== agentPath)
      return new ProxiedRequest(this, url, request, response).handle();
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

import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { Socket } from 'node:net';
import { authorityOf } from '@matinee/dial';
import type { Endpoint } from '@matinee/guard';
import type { HttpSettings } from '@matinee/steps';
import { SocksClient } from 'socks';
import { headersOf, type HttpHandlers, respond, send, serveHttp } from './core/http.ts';
import { connectTls } from './core/tls.ts';

const defaultPorts: Record<string, number> = { 'http:': 80, 'https:': 443, 'socks5:': 1080 };

/** The proxy that a test names in `http.proxy`. */
export class UpstreamProxy {
  readonly endpoint: Endpoint;
  private readonly protocol: string;
  private readonly username: string;
  private readonly password: string;
  private readonly bypass: string[];

  constructor(setting: NonNullable<HttpSettings['proxy']>) {
    const given = typeof setting === 'string' ? { server: setting } : setting;
    const address = given.server.includes('://') ? given.server : `http://${given.server}`;
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const defaultPort = url && defaultPorts[url.protocol];
    if (!url || !defaultPort)
      throw new Error('http.proxy must be an http://, https:// or socks5:// address');
    this.protocol = url.protocol;
    this.endpoint = {
      host: url.hostname.replace(/^\[(.*)\]$/, '$1'),
      port: Number(url.port) || defaultPort,
    };
    this.username = given.username ?? decodeURIComponent(url.username);
    this.password = given.password ?? decodeURIComponent(url.password);
    this.bypass = given.bypass?.toLowerCase().match(/[^,\s]+/g) ?? [];
  }

  get speaksHttp(): boolean {
    return this.protocol !== 'socks5:';
  }

  /** `bypass` lists hosts. One that starts with "." or "*." stands for the names under it. */
  isBypassedFor({ host }: Endpoint): boolean {
    return this.bypass.some((entry) =>
      /^[*.]/.test(entry) ? host.endsWith(entry.replace(/^\*/, '')) : host === entry,
    );
  }

  /** Turns a connection to the proxy into one to the target. */
  async tunnel(socket: Socket, target: Endpoint): Promise<Socket> {
    if (!this.speaksHttp) return this.socksTunnel(socket, target);
    const path = authorityOf(target);
    const connection = await this.secured(socket);
    const asking = request({
      method: 'CONNECT',
      path,
      headers: { host: path, ...this.signIn() },
      createConnection: () => connection,
    }).end();
    const [answer, tunnel, head] = (await once(asking, 'connect')) as [
      IncomingMessage,
      Socket,
      Buffer,
    ];
    if (answer.statusCode !== 200) throw new Error(`the proxy answered ${answer.statusCode}`);
    tunnel.unshift(head);
    return tunnel;
  }

  /** Passes on plain HTTP as requests, because many proxies tunnel only to port 443. */
  forward(client: Socket, socket: Socket, target: Endpoint): void {
    const origin = `http://${authorityOf(target).replace(/:80$/, '')}`;
    const onRequest: HttpHandlers['request'] = async (_url, incoming, response) => {
      // A proxy may close after any answer, so each request gets a connection of its own.
      response.shouldKeepAlive = false;
      const connection = await this.secured(socket);
      const { status, headers, body } = await send(
        {
          method: incoming.method,
          path: origin + incoming.url,
          headers: { ...headersOf(incoming), ...this.signIn() },
          createConnection: () => connection,
        },
        incoming,
      );
      await respond(response, { status, headers: { ...headers, connection: 'close' }, body });
    };
    serveHttp(client, { request: onRequest }, origin);
  }

  private async socksTunnel(socket: Socket, destination: Endpoint): Promise<Socket> {
    const connection = await SocksClient.createConnection({
      command: 'connect',
      destination,
      existing_socket: socket,
      proxy: { ...this.endpoint, type: 5, userId: this.username, password: this.password },
    });
    return connection.socket;
  }

  private async secured(socket: Socket): Promise<Socket> {
    return this.protocol === 'https:' ? connectTls(socket, this.endpoint.host) : socket;
  }

  private signIn(): Record<string, string> {
    const pair = Buffer.from(`${this.username}:${this.password}`).toString('base64');
    return this.username ? { 'proxy-authorization': `Basic ${pair}` } : {};
  }
}

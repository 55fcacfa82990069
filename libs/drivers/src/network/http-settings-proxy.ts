import { once } from 'node:events';
import { validateHeaderValue } from 'node:http';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { authorityOf } from '@matinee/dial';
import type { HttpSettings } from '@matinee/steps';
import { SocksClient } from 'socks';
import { forwardWith } from './core/http.ts';
import { readBytes, readSocksRequest, socksReplies } from './core/socks.ts';
import { TlsEnds } from './core/tls.ts';
import { type EgressProxy, openPorts } from './egress-proxy.ts';

const tlsHandshake = 0x16;

function headersOf({ credentials, headers = {} }: HttpSettings): Record<string, string> {
  const added: Record<string, string> = {};
  if (credentials)
    added.authorization = `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64')}`;
  for (const [name, value] of Object.entries(headers)) {
    validateHeaderValue(name, value);
    added[name.toLowerCase()] = value;
  }
  return added;
}

/**
 * Applies a test's credentials, headers and certificates between its browser and its egress.
 * Headers that a browser is told to add follow redirects to any origin. These are added to each
 * request on a connection to an allowed origin, so no page, record or other server sees them.
 */
export class HttpSettingsProxy {
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));
  private readonly clients = new Set<Socket>();
  private readonly failures = new Map<string, string>();
  private readonly headers: Record<string, string>;
  private readonly origins: string[];
  /** Where this is set, the relay checks certificates in the browser's place, for every host. */
  readonly tls?: TlsEnds;
  private port = 0;

  private constructor(
    http: HttpSettings,
    private readonly egress: EgressProxy,
  ) {
    this.headers = headersOf(http);
    this.origins = http.origins ?? [];
    const hasSecureOrigin = this.origins.some((origin) => origin.startsWith('https:'));
    if (http.ca !== undefined || http.clientCert || hasSecureOrigin) this.tls = new TlsEnds(http);
  }

  /** Gives nothing for settings that need no relay. */
  static async open(
    http: HttpSettings = {},
    egress: EgressProxy,
  ): Promise<HttpSettingsProxy | undefined> {
    if ((http.credentials ?? http.headers ?? http.ca ?? http.clientCert) === undefined)
      return undefined;
    const relay = new HttpSettingsProxy(http, egress);
    await once(relay.server.listen(0, '127.0.0.1'), 'listening');
    relay.port = (relay.server.address() as AddressInfo).port;
    openPorts.add(relay.port);
    return relay;
  }

  get proxy(): EgressProxy['proxy'] {
    return { ...this.egress.proxy, server: `socks5://127.0.0.1:${this.port}` };
  }

  /** The browser sees a refused certificate only as a closed connection. */
  explain(message: string, url: string): string {
    const cause = this.failures.get(URL.parse(url)?.origin ?? '');
    const closed =
      /(net::)?ERR_(CONNECTION_(CLOSED|RESET)|EMPTY_RESPONSE)|socket hang up|read ECONNRESET|Client network socket disconnected.*/;
    return cause === undefined ? message : message.replace(closed, () => cause);
  }

  async close(): Promise<void> {
    openPorts.delete(this.port);
    for (const client of this.clients) client.destroy();
    await new Promise((resolve) => this.server.close(resolve));
  }

  private accept(client: Socket): void {
    this.clients.add(client);
    client.on('error', () => client.destroy()).on('close', () => this.clients.delete(client));
    this.serve(client).catch(() => client.destroy());
  }

  private async serve(client: Socket): Promise<void> {
    const destination = await readSocksRequest(client);
    const proxy = {
      host: '127.0.0.1',
      port: Number(new URL(this.egress.proxy.server).port),
      type: 5,
    } as const;
    const opened = await SocksClient.createConnection({
      command: 'connect',
      proxy,
      destination,
      set_tcp_nodelay: true,
    }).catch(() => undefined);
    if (!opened) return void client.end(socksReplies.failed).resume();

    let server: Socket = opened.socket.on('error', () => client.destroy());
    let browser = client.on('close', () => opened.socket.destroy());
    // A connection that the browser opens ahead of need can be closed before it says anything.
    const giveUp = (): void => void client.destroy();
    server.once('close', giveUp);
    client.write(socksReplies.connected);
    const first = await readBytes(client, 1);
    client.unshift(first);
    server.off('close', giveUp);

    const isSecure = first[0] === tlsHandshake;
    const { origin } = new URL(`${isSecure ? 'https' : 'http'}://${authorityOf(destination)}`);
    const isAllowed = this.origins.includes(origin);
    if (isSecure && this.tls) {
      const fail = (error: Error & { reason?: string }): void => {
        this.failures.set(origin, `the secure connection failed: ${error.reason ?? error.message}`);
        client.destroy();
      };
      server = await this.tls
        .toServer(server, destination.host, isAllowed)
        .catch((error: Error) => {
          fail(error);
          throw error;
        });
      server.on('error', fail);
      this.failures.delete(origin);
      browser = (await this.tls.toBrowser(client)).on('error', giveUp);
    }
    if (isAllowed && Object.keys(this.headers).length > 0)
      forwardWith(this.headers, browser, server);
    else browser.pipe(server).pipe(browser);
  }
}

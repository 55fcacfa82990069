import { X509Certificate } from 'node:crypto';
import { Agent, type IncomingMessage, validateHeaderValue } from 'node:http';
import type { Socket } from 'node:net';
import { createSecureContext, rootCertificates, type SecureContext } from 'node:tls';
import { messageOf } from '@matinee/basics';
import { authorityOf } from '@matinee/dial';
import type { HttpSettings } from '@matinee/steps';
import { selfSignedContext } from './core/certificates.ts';
import {
  headersOf,
  type HttpHandlers,
  respond,
  send,
  sendUpgrade,
  serveHttp,
} from './core/http.ts';
import { join, ProxyServer } from './core/server.ts';
import { connectThrough, readSocksRequest, socksReplies } from './core/socks.ts';
import { connectTls, startsTls, terminateTls } from './core/tls.ts';

function headersToAdd({ credentials, headers = {} }: HttpSettings): Record<string, string> {
  const added: Record<string, string> = {};
  if (credentials)
    added.authorization = `Basic ${Buffer.from(`${credentials.username}:${credentials.password}`).toString('base64')}`;
  for (const [name, value] of Object.entries(headers)) {
    validateHeaderValue(name, value);
    added[name.toLowerCase()] = value;
  }
  return added;
}

function readable<Value>(setting: string, read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new Error(`http.${setting} can't be read as PEM text: ${messageOf(error)}`, {
      cause: error,
    });
  }
}

/** What servers are connected to with: without the client's certificate, and with it. */
type TlsContexts = Record<'anonymous' | 'identified', SecureContext>;

function tlsContextsOf({ ca, clientCert }: HttpSettings): TlsContexts {
  if (ca !== undefined) readable('ca', () => new X509Certificate(ca));
  const trust =
    ca === undefined ? {} : { ca: [...rootCertificates, ca], allowPartialTrustChain: true };
  const anonymous = createSecureContext(trust);
  const identified = clientCert
    ? readable('clientCert', () => createSecureContext({ ...trust, ...clientCert }))
    : anonymous;
  return { anonymous, identified };
}

/** Passes each request on one connection along to another, with headers added. */
function addingHeaders(
  added: Record<string, string>,
  browser: Socket,
  server: Socket,
): HttpHandlers {
  // A page's own Authorization, such as a bearer token, is what its API expects.
  const addedTo = ({ headers: { authorization } }: IncomingMessage): Record<string, string> =>
    authorization === undefined ? added : { ...added, authorization };
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  agent.createConnection = () => server;
  let isAnswering = false;
  // The browser opens a new connection when it finds this one closed, as it would without a proxy.
  const closeIfIdle = (): void => {
    if (server.destroyed && !isAnswering) browser.end();
  };
  server.on('close', closeIfIdle);
  return {
    async request(_url, request, response) {
      if (!server.writable) return void browser.destroy();
      isAnswering = true;
      const { method, url: path } = request;
      const headers = { ...headersOf(request), ...addedTo(request) };
      await respond(response, await send({ agent, method, path, headers }, request));
      isAnswering = false;
      closeIfIdle();
    },
    upgrade(_url, request) {
      sendUpgrade(server, request, request.url ?? '/', addedTo(request));
      join(browser, server);
    },
  };
}

/**
 * Applies a test's credentials, headers and certificates between its browser and its egress.
 * Headers that a browser is told to add follow redirects to any origin. These are added to each
 * request on a connection to an allowed origin, so no page, record or other server sees them.
 */
export class HttpSettingsProxy {
  readonly server = new ProxyServer((client) => this.serve(client));
  /** Where this is set, the proxy checks certificates in the browser's place, for every host. */
  readonly tls?: TlsContexts;
  private readonly failures = new Map<string, string>();
  private readonly headers: Record<string, string>;

  private constructor(
    private readonly http: HttpSettings,
    private readonly egressPort: number,
  ) {
    this.headers = headersToAdd(http);
    const hasSecureOrigin = http.origins?.some((origin) => origin.startsWith('https:'));
    if (http.ca !== undefined || http.clientCert || hasSecureOrigin) this.tls = tlsContextsOf(http);
  }

  /** Gives nothing for settings that need no proxy. */
  static async open(
    http: HttpSettings = {},
    egressPort: number,
  ): Promise<HttpSettingsProxy | undefined> {
    if ((http.credentials ?? http.headers ?? http.ca ?? http.clientCert) === undefined)
      return undefined;
    const proxy = new HttpSettingsProxy(http, egressPort);
    await proxy.server.listen();
    return proxy;
  }

  /** The browser sees a refused certificate only as a closed connection. */
  explain(message: string, url: string): string {
    const cause = this.failures.get(URL.parse(url)?.origin ?? '');
    const closed =
      /(net::)?ERR_(CONNECTION_(CLOSED|RESET)|EMPTY_RESPONSE)|socket hang up|read ECONNRESET|Client network socket disconnected.*/;
    return cause === undefined ? message : message.replace(closed, () => cause);
  }

  forgetFailures(): void {
    this.failures.clear();
  }

  private async serve(client: Socket): Promise<void> {
    const destination = await readSocksRequest(client);
    const opened = await connectThrough(this.egressPort, destination).catch(() => undefined);
    if (!opened) return void client.end(socksReplies.failed).resume();

    const giveUp = (): void => void client.destroy();
    let server = opened.on('error', giveUp);
    let browser = client.on('close', () => opened.destroy());
    // A connection that the browser opens ahead of need can be closed before it says anything.
    server.once('close', giveUp);
    client.write(socksReplies.connected);
    const isSecure = await startsTls(client);
    server.off('close', giveUp);

    const { origin } = new URL(`${isSecure ? 'https' : 'http'}://${authorityOf(destination)}`);
    const isAllowed = this.http.origins?.includes(origin);
    if (isSecure && this.tls) {
      const fail = (error: Error & { reason?: string }): void => {
        this.failures.set(origin, `the secure connection failed: ${error.reason ?? error.message}`);
        client.destroy();
      };
      const secure = await connectTls(server, destination.host, {
        secureContext: isAllowed ? this.tls.identified : this.tls.anonymous,
        rejectUnauthorized: !this.http.ignoreTlsErrors,
      }).catch(fail);
      if (!secure) return;
      server = secure.on('error', fail);
      this.failures.delete(origin);
      browser = terminateTls(client, await selfSignedContext());
    }
    if (isAllowed && Object.keys(this.headers).length > 0)
      serveHttp(browser, addingHeaders(this.headers, browser, server), origin);
    else join(browser, server);
  }
}

import type { Socket } from 'node:net';
import { AddressRefused, allowedAddresses, describeFailure, dial } from '@matinee/dial';
import type { AddressRule, Endpoint } from '@matinee/guard';
import { RecentMap } from '@matinee/replay';
import type { HttpSettings } from '@matinee/steps';
import { closeSignal, innerPortsOf, join, ProxyServer } from './core/server.ts';
import { readBytes, readSocksRequest, socksReplies } from './core/socks.ts';
import { UpstreamProxy } from './upstream-proxy.ts';

const maxRemembered = 50;
/** How browsers and Playwright's own requests report that a connection through here failed. */
const proxyError =
  /(?:net::)?ERR_SOCKS_CONNECTION_\w+|Socks5 proxy rejected connection - \w+|NS_ERROR_(?:PROXY_\w+|CONNECTION_REFUSED)/g;

async function startsPlainRequest(client: Socket): Promise<boolean> {
  const first = await readBytes(client, 1);
  const head = Buffer.concat([first, (client.read() as Buffer | null) ?? Buffer.alloc(0)]);
  client.unshift(head);
  const text = head.toString('latin1');
  return /^[A-Z]/.test(text) && !/^upgrade: websocket/im.test(text);
}

/**
 * A browser context's only way to the network: a SOCKS proxy on loopback that resolves a name,
 * applies the address rule and then connects. It sits below HTTP, so it holds for redirects,
 * frames, workers and WebSockets alike, and changes no byte of what it lets through.
 */
export class EgressProxy {
  readonly server = new ProxyServer((client) => this.serve(client, closeSignal(client)));
  /** Why the latest connection to each endpoint failed, the most recent last. */
  private readonly failures = new RecentMap<string>(maxRemembered);
  private readonly refusals = new Set<string>();

  private constructor(
    private readonly rule: AddressRule,
    private readonly upstream: UpstreamProxy | undefined,
  ) {}

  static async open(rule: AddressRule = {}, proxy?: HttpSettings['proxy']): Promise<EgressProxy> {
    const egress = new EgressProxy(
      rule,
      proxy === undefined ? undefined : new UpstreamProxy(proxy),
    );
    await egress.server.listen();
    return egress;
  }

  /** Puts the real cause into an error that only says that this proxy failed. */
  explain(message: string, url = /\bhttps?:\/\/[^\s"]+/.exec(message)?.[0] ?? ''): string {
    const cause = this.failures.get(keyOfUrl(url)) ?? [...this.failures.values()].at(-1);
    return cause === undefined ? message : message.replaceAll(proxyError, () => cause);
  }

  /** What the rule has refused since this was last asked. */
  takeRefusals(): string[] {
    const refusals = [...this.refusals];
    this.refusals.clear();
    return refusals;
  }

  forgetFailures(): void {
    this.failures.clear();
    this.refusals.clear();
  }

  private async serve(client: Socket, gone: AbortSignal): Promise<void> {
    const target = await readSocksRequest(client);
    const upstream = this.upstream?.isBypassedFor(target) ? undefined : this.upstream;
    const attempt = <Value>(work: Promise<Value>, endpoint = target): Promise<Value> =>
      work.catch((error: unknown) => {
        if (!gone.aborted) this.remember(target, endpoint, error);
        throw error;
      });

    let server: Socket;
    try {
      if (upstream) await attempt(this.checkForUpstream(target));
      const firstHop = upstream?.endpoint ?? target;
      server = await attempt(dial(firstHop, innerPortsOf(this.rule), gone), firstHop);
    } catch {
      client.end(socksReplies.failed).resume();
      return;
    }
    this.failures.delete(keyOf(target));
    client.write(socksReplies.connected);
    if (!upstream) join(client, server);
    else if (upstream.speaksHttp && (await startsPlainRequest(client)))
      upstream.forward(client, server, target);
    else join(client, await attempt(upstream.tunnel(server, target)));
  }

  /** A name that is unknown here may still be known to the test's own proxy. */
  private async checkForUpstream(target: Endpoint): Promise<void> {
    await allowedAddresses(target, innerPortsOf(this.rule)).catch((error: unknown) => {
      if (error instanceof AddressRefused) throw error;
    });
  }

  private remember(target: Endpoint, failed: Endpoint, error: unknown): void {
    const cause = describeFailure(failed, error);
    this.failures.set(keyOf(target), failed === target ? cause : `${cause}, as the test's proxy`);
    if (error instanceof AddressRefused && this.refusals.size < maxRemembered)
      this.refusals.add(cause);
  }
}

const keyOf = ({ host, port }: Endpoint): string => `${host} ${port}`;

function keyOfUrl(text: string): string {
  if (!URL.canParse(text)) return '';
  const { hostname, port, protocol } = new URL(text);
  const defaultPort = /^(https|wss):/.test(protocol) ? 443 : 80;
  return keyOf({ host: hostname.replace(/^\[(.*)\]$/, '$1'), port: Number(port) || defaultPort });
}

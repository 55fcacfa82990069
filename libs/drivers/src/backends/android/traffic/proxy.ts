import { once } from 'node:events';
import { createServer, type IncomingMessage, request, type ServerResponse } from 'node:http';
import { type AddressInfo, isIP, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type SecureContext, TLSSocket } from 'node:tls';
import { describeFailure, dial } from '@matinee/dial';
import { type AddressRule, endpointOf, redactAddress } from '@matinee/guard';
import type { CapturedTraffic, TrafficEntry } from '@matinee/results';
import type { NetworkRule } from '@matinee/steps';
import { Listeners } from '../../../base/listeners.ts';
import { openPorts } from '../../../network/egress-proxy.ts';
import { headersForMock } from '../../../network/rules/mock-headers.ts';
import { stubHeaders, UrlPatterns } from '../../../network/rules/network-rules.ts';
import { mayApplyAt, needsDecryption } from './encrypted.ts';

const maxEntries = 2000;

interface ProxyOptions {
  rules: NetworkRule[];
  addressRule?: AddressRule;
  captures: boolean;
  /** With this, HTTPS is decrypted. */
  contextFor?: (host: string) => Promise<SecureContext>;
}

/** The HTTP proxy of one run on a device. It listens on loopback, and connects only as the address rule allows. */
export class DeviceProxy {
  readonly ruleUses = new Listeners<NetworkRule>();
  readonly captured: CapturedTraffic = { entries: [], dropped: 0 };
  readonly patterns = new UrlPatterns();
  port = 0;
  /** Why a rule couldn't be obeyed. The app was cut off, so its screen proves nothing. */
  problem?: string;
  private readonly closing = new AbortController();
  private readonly sockets = new Set<Socket>();
  /** The connections whose requests can't be seen. */
  private readonly tunnels = new Set<Socket>();
  /** The origin that each decrypted connection was opened to. */
  private readonly origins = new WeakMap<Socket, string>();
  private readonly server = createServer((incoming, outgoing) => {
    this.serve(incoming, outgoing).catch(() => outgoing.destroy());
  });

  constructor(private readonly options: ProxyOptions) {
    this.server.on('connection', (socket: Socket) => this.keep(socket));
    this.server.on('connect', (incoming: IncomingMessage, socket: Socket, head: Buffer) => {
      socket.unshift(head);
      this.tunnel(incoming, socket).catch(() => socket.destroy());
    });
    this.server.on('upgrade', (incoming: IncomingMessage, socket: Socket, head: Buffer) => {
      socket.unshift(head);
      this.upgrade(incoming, socket).catch(() => socket.destroy());
    });
  }

  async listen(): Promise<void> {
    await once(this.server.listen(0, '127.0.0.1'), 'listening');
    this.port = (this.server.address() as AddressInfo).port;
    openPorts.add(this.port);
  }

  /** An open tunnel would carry requests past the new rules, so the app has to open it again. */
  replaceRules(rules: NetworkRule[]): void {
    this.options.rules = rules;
    this.problem = undefined;
    for (const tunnel of this.tunnels) tunnel.destroy();
  }

  close(): void {
    openPorts.delete(this.port);
    this.closing.abort();
    this.server.close();
    for (const socket of this.sockets) socket.destroy();
  }

  private keep<Kept extends Socket>(socket: Kept): Kept {
    this.sockets.add(socket);
    return socket
      .on('error', () => socket.destroy())
      .on('close', () => this.sockets.delete(socket));
  }

  private note(method: string, url: string): TrafficEntry {
    const entry = {
      method,
      url: redactAddress(url),
      sentBytes: 0,
      receivedBytes: 0,
      at: Date.now(),
    };
    const { captured } = this;
    if (
      this.options.captures &&
      captured.entries.push(entry) > maxEntries &&
      captured.entries.shift()
    )
      captured.dropped += 1;
    return entry;
  }

  private async reach(url: URL, entry: TrafficEntry, isSecure: boolean): Promise<Socket> {
    const endpoint = endpointOf(url);
    const { host } = endpoint;
    const others = [...openPorts].map((port) => ({ host: '127.0.0.1', port }));
    try {
      const innerPorts = [...(this.options.addressRule?.innerPorts ?? []), ...others];
      const socket = this.keep(await dial(endpoint, innerPorts, this.closing.signal));
      if (!isSecure) return socket;
      const secure = this.keep(
        connect({ socket, host, servername: isIP(host) ? undefined : host }),
      );
      await once(secure, 'secureConnect');
      return secure;
    } catch (error) {
      entry.failure = describeFailure(endpoint, error);
      throw error;
    }
  }

  /** Waits out the delays, and gives the first rule that does anything else. */
  private async ruleFor(
    entry: TrafficEntry,
    url: URL,
    only?: string,
  ): Promise<NetworkRule | undefined> {
    for (const rule of this.options.rules) {
      if (only && rule.action !== only) continue;
      if (!(await this.patterns.applies(rule, entry.method, url.href))) continue;
      this.ruleUses.emit(rule);
      entry.rule = rule.action;
      if (rule.action === 'block') throw new Error((entry.failure = 'blocked by a rule'));
      if (rule.action !== 'delay') return rule;
      await sleep(rule.delayMs, undefined, { signal: this.closing.signal });
    }
    return undefined;
  }

  private async serve(incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> {
    const { method = 'GET', url: given = '' } = incoming;
    const asked = new URL((this.origins.get(incoming.socket) ?? '') + given);
    const entry = this.note(method, asked.href);
    const rule = await this.ruleFor(entry, asked);
    incoming.on('data', (chunk: Buffer) => (entry.sentBytes += chunk.length)).pause();
    if (rule?.action === 'stub') {
      Object.assign(entry, {
        status: rule.status ?? 200,
        receivedBytes: Buffer.byteLength(rule.body ?? ''),
      });
      incoming.resume();
      outgoing.writeHead(rule.status ?? 200, stubHeaders(rule)).end(rule.body);
      return;
    }
    const url = rule?.action === 'mock' ? new URL(rule.redirectUrl) : asked;
    const socket = await this.reach(url, entry, url.protocol === 'https:');
    const { 'proxy-connection': _hop, ...own } = incoming.headers;
    const headers = { ...headersForMock(own, asked, url), host: url.host, connection: 'close' };
    const sent = request({
      createConnection: () => socket,
      method,
      path: url.pathname + url.search,
      headers,
    });
    incoming.pipe(sent.on('error', () => outgoing.destroy()));
    const [reply] = (await once(sent, 'response')) as [IncomingMessage];
    entry.status = reply.statusCode;
    outgoing.writeHead(reply.statusCode ?? 502, reply.rawHeaders);
    await pipeline(
      reply.on('data', (chunk: Buffer) => (entry.receivedBytes += chunk.length)),
      outgoing,
    );
  }

  private async tunnel({ url: authority }: IncomingMessage, socket: Socket): Promise<void> {
    const url = new URL(`https://${authority}`);
    const established = 'HTTP/1.1 200 Connection established\r\n\r\n';
    const secureContext =
      url.port === '80' ? undefined : await this.options.contextFor?.(endpointOf(url).host);
    if (secureContext) {
      socket.write(established);
      const secure = new TLSSocket(socket, {
        isServer: true,
        secureContext,
        ALPNProtocols: ['http/1.1'],
      });
      this.origins.set(secure, url.origin);
      secure.once('error', () => {
        if (secure.bytesRead === 0)
          this.note('CONNECT', url.href).failure = "the app doesn't trust the run's certificate";
      });
      return void this.server.emit('connection', secure);
    }
    const entry = this.note('CONNECT', url.href);
    this.tunnels.add(socket.once('close', () => this.tunnels.delete(socket)));
    await this.ruleFor(entry, url, 'block');
    // To port 80 a tunnel is a plain WebSocket, which only a block applies to.
    for (const rule of url.port === '80' ? [] : this.options.rules) {
      if (!(await mayApplyAt(rule, url.origin, this.patterns))) continue;
      this.problem ??= needsDecryption(rule, url.origin);
      throw new Error((entry.failure = "a rule may apply, and HTTPS isn't decrypted"));
    }
    const server = await this.reach(url, entry, false);
    socket.write(established);
    await this.join(socket, server, entry);
  }

  private async upgrade(incoming: IncomingMessage, socket: Socket): Promise<void> {
    const url = new URL((this.origins.get(socket) ?? '') + incoming.url);
    const entry = this.note('GET', url.href);
    await this.ruleFor(entry, url, 'block');
    const server = await this.reach(url, entry, url.protocol === 'https:');
    const lines = Object.entries(incoming.headers).map(
      ([name, value]) => `${name}: ${String(value)}\r\n`,
    );
    server.write(`GET ${url.pathname}${url.search} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
    await this.join(socket, server, entry);
  }

  private async join(device: Socket, server: Socket, entry: TrafficEntry): Promise<void> {
    device.on('data', (chunk: Buffer) => (entry.sentBytes += chunk.length));
    server.on('data', (chunk: Buffer) => (entry.receivedBytes += chunk.length));
    await Promise.all([pipeline(device, server), pipeline(server, device)]);
  }
}

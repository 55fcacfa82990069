import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { describeFailure, dial } from '@matinee/dial';
import { type AddressRule, endpointOf, redactAddress } from '@matinee/guard';
import type { CapturedTraffic, TrafficEntry } from '@matinee/results';
import type { NetworkRule } from '@matinee/steps';
import {
  acceptTunnel,
  headersOf,
  type HttpHandlers,
  respond,
  send,
  sendUpgrade,
  serveHttp,
} from '../../network/core/http.ts';
import { closeSignal, innerPortsOf, join, ProxyServer } from '../../network/core/server.ts';
import { connectTls, terminateTls } from '../../network/core/tls.ts';
import { NetworkRules } from '../../network/rules/network-rules.ts';
import { answerFor } from '../../network/rules/proxy-adapter.ts';
import { mayApplyAt, needsDecryption } from './encrypted.ts';

const maxEntries = 2000;
const blocked = 'blocked by a rule';

interface ProxyOptions {
  rules: NetworkRule[];
  addressRule?: AddressRule;
  captures: boolean;
  /** With this, HTTPS is decrypted. */
  contextFor?: (host: string) => Promise<SecureContext>;
}

/** Adds a stream's bytes to an entry, once something else reads them. */
function count(stream: Readable, entry: TrafficEntry, field: 'sentBytes' | 'receivedBytes'): void {
  stream.pause().on('data', (chunk: Buffer) => (entry[field] += chunk.length));
}

/** The HTTP proxy of one run on a device. It listens on loopback, and connects only as the address rule allows. */
export class DeviceProxy {
  readonly server = new ProxyServer((client) => serveHttp(client, this.handlers));
  readonly rules: NetworkRules;
  readonly captured: CapturedTraffic = { entries: [], dropped: 0 };
  /** Why a rule couldn't be obeyed. The app was cut off, so its screen proves nothing. */
  problem?: string;
  /** The connections whose requests can't be seen. */
  private readonly tunnels = new Set<Socket>();
  private readonly handlers: HttpHandlers = {
    request: (...given) => this.serve(...given),
    upgrade: (...given) => this.upgrade(...given),
    connect: (authority, client) => this.tunnel(new URL(`https://${authority}`), client),
  };

  constructor(private readonly options: ProxyOptions) {
    this.rules = new NetworkRules(options.rules);
  }

  /** An open tunnel would carry requests past the new rules, so the app has to open it again. */
  replaceRules(rules: NetworkRule[]): void {
    this.rules.replace(rules);
    this.problem = undefined;
    for (const tunnel of this.tunnels) tunnel.destroy();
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

  private async connect(
    url: URL,
    entry: TrafficEntry,
    gone: AbortSignal,
    isSecure = url.protocol === 'https:',
  ): Promise<Socket> {
    const endpoint = endpointOf(url);
    try {
      const socket = await dial(endpoint, innerPortsOf(this.options.addressRule), gone);
      return isSecure ? await connectTls(socket, endpoint.host) : socket;
    } catch (error) {
      entry.failure = describeFailure(endpoint, error);
      throw error;
    }
  }

  private async serve(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { method = 'GET' } = request;
    const head = { method, url: url.href, headers: headersOf(request) };
    const entry = this.note(method, url.href);
    const signal = closeSignal(response);
    count(request, entry, 'sentBytes');
    const action = await this.rules.apply(head, {
      signal,
      onUse: (rule) => (entry.rule = rule.action),
    });
    if (action.kind === 'respond') request.resume();
    const answer = await answerFor(action, head, async (to, headers) => {
      const socket = await this.connect(to, entry, signal);
      const target = { path: to.pathname + to.search, createConnection: () => socket };
      return send({ ...target, method, headers: { ...headers, host: to.host } }, request);
    });
    if (!answer) throw new Error((entry.failure = blocked));
    entry.status = answer.status;
    count(answer.body, entry, 'receivedBytes');
    await respond(response, answer);
  }

  private async tunnel(url: URL, client: Socket): Promise<void> {
    const gone = closeSignal(client);
    // To port 80 a tunnel is a plain WebSocket, which no rule applies to.
    const isHttps = url.port !== '80';
    const context = isHttps ? await this.options.contextFor?.(endpointOf(url).host) : undefined;
    if (context) return this.decrypt(url, client, context);
    const entry = this.note('CONNECT', url.href);
    this.tunnels.add(client.once('close', () => this.tunnels.delete(client)));
    if (isHttps) await this.checkEncrypted(url, entry);
    const server = await this.connect(url, entry, gone, false);
    acceptTunnel(client);
    this.join(client, server, entry);
  }

  private decrypt(url: URL, client: Socket, context: SecureContext): void {
    acceptTunnel(client);
    const secure = terminateTls(client, context);
    secure.prependOnceListener('error', () => {
      if (secure.bytesRead === 0)
        this.note('CONNECT', url.href).failure = "the app doesn't trust the run's certificate";
    });
    serveHttp(secure, this.handlers, url.origin);
  }

  /** Only a block of the whole host can be obeyed unseen. Throws for that, and for any other rule that may apply. */
  private async checkEncrypted(url: URL, entry: TrafficEntry): Promise<void> {
    const { rules } = this;
    const blocks = rules.list.filter(({ action }) => action === 'block');
    const head = { method: 'CONNECT', url: url.href, headers: {} };
    if ((await rules.apply(head, {}, blocks)).kind === 'block') {
      entry.rule = 'block';
      throw new Error((entry.failure = blocked));
    }
    for (const rule of rules.list) {
      if (!(await mayApplyAt(rule, url.origin, rules.matches))) continue;
      this.problem ??= needsDecryption(rule, url.origin);
      throw new Error((entry.failure = "a rule may apply, and HTTPS isn't decrypted"));
    }
  }

  private async upgrade(url: URL, request: IncomingMessage, client: Socket): Promise<void> {
    const entry = this.note('GET', url.href);
    const server = await this.connect(url, entry, closeSignal(client));
    sendUpgrade(server, request, url.pathname + url.search);
    this.join(client, server, entry);
  }

  private join(client: Socket, server: Socket, entry: TrafficEntry): void {
    count(client, entry, 'sentBytes');
    count(server, entry, 'receivedBytes');
    join(client, server);
  }
}

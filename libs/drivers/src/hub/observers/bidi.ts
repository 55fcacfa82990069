import type { ConsoleEntry, Exchange, ObservedBrowser } from '@matinee/replay';
import { isCancellation } from '../../base/errors.ts';
import { Listeners } from '../../base/listeners.ts';
import type { EgressProxy } from '../../network/egress-proxy.ts';
import { OpenExchange } from '../../web/exchange.ts';
import type { ProtocolClient } from '../protocol-client.ts';
import { passwordScript, worldName } from './password-script.ts';

type Headers = { name: string; value: { value: string } }[];

interface NetworkEvent {
  navigation: string | null;
  redirectCount: number;
  request: { request: string; url: string; method: string; headers: Headers; destination?: string };
  response?: { status: number; headers: Headers };
  errorText?: string;
}

interface LogEvent {
  type: string;
  level: string;
  text: string | null;
}

const levels: Record<string, ConsoleEntry['level']> = { error: 'error', warn: 'warning' };
const plainHeaders = (headers: Headers): Record<string, string> =>
  Object.fromEntries(headers.map(({ name, value }) => [name.toLowerCase(), value.value]));
const keyOf = ({ request, redirectCount }: NetworkEvent): string =>
  `${request.request} ${redirectCount}`;

/** Watches a Firefox that someone else drives. It shows the tab that loaded a page last. */
export class BidiObserver implements ObservedBrowser {
  private readonly entries = new Listeners<ConsoleEntry>();
  private readonly exchanges = new Listeners<Exchange>();
  private readonly passwords = new Listeners<string>();
  private readonly open = new Map<string, OpenExchange>();
  private loaded: string[] = [];
  readonly console = { onEntry: this.entries.add };
  readonly network = { onRequest: this.exchanges.add };
  readonly onPassword = this.passwords.add;

  constructor(
    private readonly client: ProtocolClient,
    private readonly egress: EgressProxy,
  ) {}

  get lost(): AbortSignal {
    return this.client.lost;
  }

  async start(): Promise<void> {
    const listeners = {
      'log.entryAdded': ({ type, level, text }: LogEvent) =>
        this.entries.emit({
          level: type === 'javascript' ? 'exception' : (levels[level] ?? 'log'),
          text: text ?? '',
          at: Date.now(),
        }),
      'script.message': ({ channel, data }: { channel: string; data: { value: string } }) =>
        channel === worldName && this.passwords.emit(String(data.value)),
      'browsingContext.domContentLoaded': ({ context }: { context: string }) =>
        (this.loaded = [context, ...this.loaded.filter((id) => id !== context)].slice(0, 100)),
      'network.beforeRequestSent': (event: NetworkEvent) => this.begin(event),
      'network.responseCompleted': (event: NetworkEvent) => this.end(event),
      'network.fetchError': (event: NetworkEvent) => this.end(event),
    };
    for (const [name, listener] of Object.entries(listeners))
      this.client.events().on(name, listener);
    await this.client.send('session.subscribe', { events: Object.keys(listeners) });
    await this.client.send('script.addPreloadScript', {
      functionDeclaration: passwordScript,
      arguments: [{ type: 'channel', value: { channel: worldName } }],
      sandbox: worldName,
    });
  }

  readonly screenshot = async (): Promise<Buffer> => {
    const { contexts } = await this.client.send<{ contexts: { context: string }[] }>(
      'browsingContext.getTree',
      { maxDepth: 0 },
    );
    const tabs = contexts.map(({ context }) => context);
    const { data } = await this.client.send<{ data: string }>('browsingContext.captureScreenshot', {
      context: this.loaded.find((id) => tabs.includes(id)) ?? tabs[0],
      format: { type: 'image/jpeg', quality: 0.7 },
    });
    return Buffer.from(data, 'base64');
  };

  private begin(event: NetworkEvent): void {
    const { method, url, headers, destination } = event.request;
    const opened = new OpenExchange({
      method,
      url,
      resourceType: event.navigation === null ? destination || 'fetch' : 'document',
      headers: plainHeaders(headers),
      body: () => undefined,
    });
    this.open.set(keyOf(event), opened);
    this.exchanges.emit(opened.exchange);
  }

  private end(event: NetworkEvent): void {
    const { request, response, errorText } = event;
    const opened = this.open.get(keyOf(event));
    this.open.delete(keyOf(event));
    if (response)
      opened?.reply({
        status: response.status,
        headers: plainHeaders(response.headers),
        body: () => Promise.reject(new Error('Bodies are not kept')),
      });
    opened?.end(
      errorText && this.egress.explain(errorText, request.url),
      isCancellation(errorText),
    );
  }
}

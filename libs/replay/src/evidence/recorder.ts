import { clip } from '@matinee/basics';
import { redactCredentials, Redactor } from '@matinee/guard';
import {
  artifactNames,
  type ConsoleRecord,
  consoleText,
  type Extras,
  type NetworkRecord,
  networkText,
  type Outline,
  type Records,
  type StepPlace,
} from '@matinee/results';
import type { Driver } from '../driver/driver.ts';
import type { ConsoleEntry, Exchange, Network, Reply, Unsubscribe } from '../driver/facets.ts';
import type { KeystrokeRedactor } from '../secrets/keystroke-redactor.ts';
import type { PendingWork } from '../settling/pending.ts';
import { unlessAborted } from '../time-limit.ts';
import { isCall, isWrite, type TrafficLog } from '../traffic-log.ts';
import type { ArtifactStore } from './artifact-store.ts';
import { FoldedList } from './folded-list.ts';
import { readOutline } from './outline.ts';
import { tokensInReply } from './reply-tokens.ts';

const maxMessages = 50;
const maxLaterSteps = 50;
const maxRequests = 500;
/** Requests that went wrong are what a reader looks for, so they get room past the limit. */
const maxWithFailures = 700;
/** Each write is held against the others. */
const maxTraced = 3000;
const maxLength = 2000;
const maxHeaders = 50;
/** Each costs a call to the browser. */
const maxOutlines = 100;
const readingMs = 1000;
const typesWithHeaders = new Set(['document', 'fetch', 'xhr']);

const keyOf = ({ method, url, status = 0, failure, step }: NetworkRecord): string =>
  JSON.stringify([method, url, status, failure, step]);

export type RecordedPage = Pick<Driver, 'console'> & { network?: Pick<Network, 'onRequest'> };

/** Listens to the page's console and network, and notes the step in which each thing happened. */
export class Recorder {
  step: StepPlace | undefined;
  private readonly messages = new FoldedList<ConsoleRecord>();
  private readonly requests = new FoldedList<NetworkRecord>();
  private readonly unfinished = new Set<NetworkRecord>();
  private readonly counts = { error: 0, warning: 0 };
  private readonly reading = new Set<Promise<void>>();
  /** What the page said while a secret was typed, as it said it. */
  private readonly heardMessages = new WeakMap<ConsoleRecord, ConsoleEntry>();
  private readonly heardRequests = new WeakMap<NetworkRecord, Exchange>();
  private readonly kept = new WeakMap<Exchange, NetworkRecord>();
  private readonly tokens = new Redactor();
  private outlined = 0;
  private readonly subscriptions: (Unsubscribe | undefined)[];

  constructor(
    driver: RecordedPage,
    private readonly redactor: Redactor,
    private readonly keystrokes: KeystrokeRedactor,
    private readonly startedAt: number,
  ) {
    this.subscriptions = [
      driver.console?.onEntry((entry) => this.onMessage(entry)),
      driver.network?.onRequest((exchange) => void this.onRequest(exchange)),
    ];
  }

  /** The browser drops a reply's body when the page moves on, so the next step waits for this. */
  async catchUp(): Promise<void> {
    if (this.reading.size === 0) return;
    await unlessAborted(Promise.all(this.reading), AbortSignal.timeout(readingMs)).catch(() =>
      this.reading.clear(),
    );
  }

  /** Marks each call with what set it off, so that a failure isn't put down to one that goes on regardless. */
  noteOrigins({ requests }: TrafficLog, work: PendingWork): void {
    for (const entry of requests.filter(isCall).slice(0, maxTraced)) {
      const record = this.kept.get(entry.exchange);
      if (!record) continue;
      if (work.isPolled(entry)) record.isPolled = true;
      else if (isWrite(entry)) record.setOffBy = work.actionBehind(entry)?.record.place;
    }
  }

  /** Stops listening, saves the records, and gives the console's counts. */
  saveTo(store: ArtifactStore): Extras['console'] {
    const { records, summary } = this.stop();
    const hasMessages = records.console.entries.length > 0;
    const hasRequests = records.network.entries.length > 0;
    const save = (name: string, text: string): void =>
      store.saveText('Console and network records', name, text);
    if (hasMessages) save(artifactNames.console, consoleText(records.console));
    if (hasRequests) save(artifactNames.network, networkText(records.network));
    if (hasMessages || hasRequests) save(artifactNames.records, JSON.stringify(records));
    return summary;
  }

  private stop(): { records: Records; summary: Extras['console'] } {
    for (const unsubscribe of this.subscriptions) unsubscribe?.();
    for (const record of this.unfinished) this.keep(record);
    this.cleanAgain();
    const network = this.requests.list;
    network.entries.sort((a, b) => a.atMs - b.atMs);
    const logged = this.messages.list;
    const { error: errors, warning: warnings } = this.counts;
    return {
      records: { console: logged, network },
      summary: { errors, warnings, dropped: logged.dropped },
    };
  }

  /** Passwords, tokens and echoes of keys can become known after the record that holds them. */
  private cleanAgain(): void {
    this.messages.rewrite((record) => {
      const heard = this.heardMessages.get(record);
      record.text = this.clean(redactCredentials(this.keystrokes.hide(heard?.text ?? record.text)));
      if (heard) record.source = this.sourceOf(heard);
      return JSON.stringify([record.level, record.text, record.source]);
    });
    this.requests.rewrite((record) => {
      const { url, headers } = this.heardRequests.get(record) ?? { url: record.url };
      record.url = this.cleanAddress(this.keystrokes.hide(url));
      record.requestHeaders &&= this.cleanHeaders(headers ?? record.requestHeaders);
      record.responseHeaders &&= this.cleanHeaders(record.responseHeaders);
      return keyOf(record);
    });
  }

  private cleanAddress(url: string): string {
    return this.clean(url.replace(/^(\w+:\/\/)[^/?#]*@/, '$1'));
  }

  private sourceOf({ url, line }: ConsoleEntry): string | undefined {
    return url ? [this.clean(this.keystrokes.hide(url)), line ?? []].flat().join(':') : undefined;
  }

  /** Redacts first, so that the cut can't leave half a secret. */
  clean(text: string): string {
    const safe = this.redactor.message(this.tokens.text(text));
    return clip(safe, maxLength);
  }

  private cleanHeaders(headers: Record<string, string>): Record<string, string> {
    const entries = Object.entries(redactCredentials(headers)).slice(0, maxHeaders);
    return Object.fromEntries(
      entries.map(([name, value]) => [
        clip(this.redactor.text(name), maxLength),
        this.clean(this.keystrokes.hide(value)),
      ]),
    );
  }

  private occurrence(at: number): Pick<ConsoleRecord, 'count' | 'atMs' | 'step'> {
    return { count: 1, atMs: Math.max(0, Math.round(at - this.startedAt)), step: this.step };
  }

  private onMessage(entry: ConsoleEntry): void {
    const level = entry.level === 'exception' ? 'error' : entry.level;
    if (level !== 'error' && level !== 'warning') return;
    this.counts[level]++;
    const text = this.clean(redactCredentials(entry.text));
    const source = this.sourceOf(entry);
    const record: ConsoleRecord = { level, text, source, ...this.occurrence(entry.at) };
    if (this.keystrokes.isListening) this.heardMessages.set(record, entry);
    if (entry.level === 'exception') record.uncaught = true;
    const first = this.messages.add(JSON.stringify([level, text, source]), record, maxMessages);
    if (first && this.step && this.step !== (first.laterSteps?.at(-1) ?? first.step))
      first.laterSteps = [...(first.laterSteps ?? []), this.step].slice(-maxLaterSteps);
  }

  private async onRequest(exchange: Exchange): Promise<void> {
    const { method, url, resourceType, startedAt } = exchange;
    if (/^(data|blob):/.test(url)) return;
    const withHeaders = typesWithHeaders.has(resourceType);
    const record: NetworkRecord = {
      method: this.clean(method),
      url: this.cleanAddress(url),
      resourceType,
      ...this.occurrence(startedAt),
      requestHeaders: withHeaders ? this.cleanHeaders(exchange.headers) : undefined,
    };
    if (this.keystrokes.isListening) this.heardRequests.set(record, exchange);
    this.unfinished.add(record);
    this.kept.set(exchange, record);
    const reply = await exchange.reply;
    record.status = reply?.status;
    if (reply && withHeaders) record.responseHeaders = this.cleanHeaders(reply.headers);
    const { at, failure } = await exchange.finished;
    record.durationMs = Math.max(0, Math.round(at - startedAt));
    record.failure = failure && this.clean(failure);
    this.keep(record);
    if (!reply || !withHeaders || failure !== undefined || this.outlined++ >= maxOutlines) return;
    const reading: Promise<void> = this.addOutline(record, reply).finally(() =>
      this.reading.delete(reading),
    );
    this.reading.add(reading);
  }

  private async addOutline(record: NetworkRecord, reply: Reply): Promise<void> {
    let body: Promise<Buffer> | undefined;
    const readOnce = { ...reply, body: () => (body ??= reply.body()) };
    const [outline, tokens] = await Promise.all([readOutline(readOnce), tokensInReply(readOnce)]);
    for (const token of tokens) this.tokens.addToken(token);
    const fields = Object.entries(outline?.fields ?? {}).map(([path, kind]) => [
      clip(this.redactor.text(path), maxLength),
      kind,
    ]);
    record.outline = outline && {
      ...outline,
      fields: Object.fromEntries(fields) as Outline['fields'],
    };
  }

  private keep(record: NetworkRecord): void {
    if (!this.unfinished.delete(record)) return;
    const { status = 0, failure } = record;
    const limit = failure !== undefined || status >= 400 ? maxWithFailures : maxRequests;
    this.requests.add(keyOf(record), record, limit);
  }
}

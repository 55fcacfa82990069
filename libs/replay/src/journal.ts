import { expand, type Step } from '@matinee/steps';
import type { Message } from './driver/device.ts';
import type { Driver } from './driver/driver.ts';
import type { Download, Exchange, SocketEvent } from './driver/facets.ts';
import { isPasteChord } from './driver/input.ts';

export interface RequestEntry {
  /** Its place among all requests, from 1. */
  number: number;
  exchange: Exchange;
  status?: number;
  failure?: string;
  isFinished: boolean;
  /** Resolves with nothing if the browser has dropped it. */
  body?: () => Promise<string | undefined>;
}

export interface DownloadEntry {
  download: Download;
  state: 'running' | 'complete' | { failure: string };
}

const maxEntries = 20_000;
const maxKeptBytes = 50_000_000;
const unreadMs = 500;
const dataTypes = new Set(['fetch', 'xhr']);

/** The longest fixed part of the address whose body a step reads, if it reads one. */
function bodyUrlOf(step: Step): string[] {
  if (
    step.type !== 'assertResponse' ||
    (step.bodyContains ?? step.jsonPath ?? step.requestContains) === undefined
  )
    return [];
  const parts = expand(step.url, () => '\n').split('\n');
  return parts.toSorted((a, b) => b.length - a.length).slice(0, 1);
}

function usesClipboard(step: Step): boolean {
  if (step.type === 'press') return isPasteChord(step.key) || step.key.includes('{{');
  return step.type === 'extract' && step.from === 'clipboard';
}

/** The requests, WebSocket messages and downloads since a run began, for its assertions. */
export class Journal {
  /** The message whose code an `otp` step enters. */
  keptMessage?: Message;
  readonly requests: RequestEntry[] = [];
  readonly messages: Extract<SocketEvent, { text: string }>[] = [];
  readonly socketUrls = new Set<string>();
  readonly downloads: DownloadEntry[] = [];
  requestCount = 0;
  /** Old messages were dropped, so the absence of one can't be shown. */
  hasDroppedMessages = false;
  mayMissSockets = false;
  private readonly openCalls = new Set<RequestEntry>();
  private messageBytes = 0;
  private bodyBytes = 0;

  /** Resolves when the driver has been told what to keep. */
  readonly ready: Promise<unknown>;
  /** What a page last copied. */
  clipboard: () => string | undefined = () => undefined;
  private readonly bodyUrls: string[];

  /** Keeps bodies and the clipboard only if one of `upcoming` reads them, or it isn't known. */
  constructor(driver: Driver, upcoming: Step[] | undefined) {
    driver.network?.onRequest((exchange) => this.addRequest(exchange));
    driver.network?.onSocket((event) => this.addSocketEvent(event));
    driver.downloads?.onDownload((download) => this.addDownload(download));

    this.bodyUrls = upcoming?.flatMap(bodyUrlOf) ?? [''];
    const readsClipboard = upcoming?.some(usesClipboard) ?? true;
    this.ready = Promise.allSettled([
      upcoming && this.bodyUrls.length > 0 && driver.network?.keepBodies(this.bodyUrls),
      (upcoming?.some(({ type }) => type === 'measurePerf') ?? true) &&
        driver.documents?.keepTimings(),
      (upcoming?.some(({ type }) => type === 'assertWebSocket') ?? true) &&
        driver.network?.watchSockets?.(),
      readsClipboard && driver.script?.watchClipboard().then((read) => (this.clipboard = read)),
    ]);
  }

  /** Names a call of the page's scripts that is under way, and started after this request count. */
  openCallAfter(count: number): string | undefined {
    const call = [...this.openCalls].find(({ number }) => number > count)?.exchange;
    return call && `${call.method} ${call.url} is still under way`;
  }

  private addRequest(exchange: Exchange): void {
    const entry: RequestEntry = { number: (this.requestCount += 1), exchange, isFinished: false };
    if (this.requests.push(entry) > maxEntries) this.requests.splice(0, maxEntries / 10);
    if (dataTypes.has(exchange.resourceType)) this.openCalls.add(entry);
    void exchange.reply.then((reply) => {
      if (!reply) return;
      let body: Promise<string | undefined> | undefined;
      entry.status = reply.status;
      entry.body = () => (body ??= reply.body().then(String, () => undefined));
      const isData = dataTypes.has(exchange.resourceType) || exchange.resourceType === 'document';
      const isWanted = isData && this.bodyUrls.some((part) => exchange.url.includes(part));
      if (isWanted && this.bodyBytes < maxKeptBytes)
        void entry.body().then((text = '') => (this.bodyBytes += text.length));
      // A reply that the page never reads is never reported as finished.
      setTimeout(() => this.openCalls.delete(entry), unreadMs).unref();
    });
    void exchange.finished.then(({ failure }) => {
      Object.assign(entry, { failure, isFinished: true });
      this.openCalls.delete(entry);
    });
  }

  private addSocketEvent(event: SocketEvent): void {
    if (event.kind === 'unseen') return void (this.mayMissSockets = true);
    this.socketUrls.add(event.url);
    if (event.kind === 'opened') return;
    this.messages.push(event);
    this.messageBytes += event.text.length + 100;
    if (this.messageBytes <= maxKeptBytes) return;
    this.hasDroppedMessages = true;
    for (const { text } of this.messages.splice(0, Math.ceil(this.messages.length / 10)))
      this.messageBytes -= text.length + 100;
  }

  private addDownload(download: Download): void {
    const entry: DownloadEntry = { download, state: 'running' };
    this.downloads.push(entry);
    void download.finished.then(
      (failure) => (entry.state = failure === undefined ? 'complete' : { failure }),
    );
  }
}

import type { Driver } from './driver/driver.ts';
import type { Download, Exchange, SocketEvent } from './driver/facets.ts';

export interface RequestEntry {
  /** Its place among all requests, from 1. */
  number: number;
  exchange: Exchange;
  status?: number;
  failure?: string;
  isFinished: boolean;
  /** Rejects if the browser has dropped it. */
  body?: () => Promise<string>;
}

export interface DownloadEntry {
  download: Download;
  state: 'running' | 'complete' | { failure: string };
}

const maxEntries = 20_000;
const maxKeptBytes = 50_000_000;
const dataTypes = new Set(['fetch', 'xhr']);

/** The requests, WebSocket messages and downloads since a run began, for its assertions. */
export class Journal {
  readonly requests: RequestEntry[] = [];
  readonly messages: Extract<SocketEvent, { text: string }>[] = [];
  readonly socketUrls = new Set<string>();
  readonly downloads: DownloadEntry[] = [];
  requestCount = 0;
  /** Old messages were dropped, so the absence of one can't be shown. */
  hasDroppedMessages = false;
  private readonly openCalls = new Set<RequestEntry>();
  private messageBytes = 0;
  private bodyBytes = 0;

  /** With `keepBodies`, replies are read as they arrive, before a navigation can drop them. */
  constructor(
    driver: Driver,
    private readonly keepBodies: boolean,
  ) {
    driver.network?.onRequest((exchange) => this.addRequest(exchange));
    driver.network?.onSocket((event) => this.addSocketEvent(event));
    driver.downloads?.onDownload((download) => this.addDownload(download));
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
      let body: Promise<string> | undefined;
      entry.status = reply.status;
      entry.body = () => (body ??= reply.body().then(String));
      const isData = dataTypes.has(exchange.resourceType) || exchange.resourceType === 'document';
      if (this.keepBodies && isData && this.bodyBytes < maxKeptBytes)
        entry.body().then(
          ({ length }) => (this.bodyBytes += length),
          () => {},
        );
    });
    void exchange.finished.then(({ failure }) => {
      Object.assign(entry, { failure, isFinished: true });
      this.openCalls.delete(entry);
    });
  }

  private addSocketEvent(event: SocketEvent): void {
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

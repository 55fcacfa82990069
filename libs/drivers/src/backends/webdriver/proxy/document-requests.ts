import type { Exchange } from '@matinee/replay';
import { Listeners } from '../../../base/listeners.ts';

/** From a document's first bytes to the moment when it has replaced the last one. */
const commitMs = 500;

/** How a request for a document was answered. */
export interface DocumentResponse {
  url: string;
  status?: number;
  location?: string;
  failure?: string;
  isDownload?: boolean;
  /** The browser stays where it is, as on a 204. */
  isEmpty?: boolean;
}

/** The requests for documents, from which a navigation's course is read. */
export class DocumentRequests {
  private readonly open = new Map<Exchange, number>();
  private readonly starts = new Listeners<string>();
  private readonly responses = new Listeners<DocumentResponse>();

  /** The address of a document that some tab or frame is waiting for. */
  get pendingUrl(): string | undefined {
    for (const [exchange, until] of this.open) {
      if (until > performance.now()) return exchange.url;
      this.open.delete(exchange);
    }
    return undefined;
  }

  /** Gives the function that ends it. Only its first call counts. */
  begin(exchange: Exchange): (response: Omit<DocumentResponse, 'url'>) => void {
    for (const [other, until] of this.open) if (until < performance.now()) this.open.delete(other);
    this.open.set(exchange, Infinity);
    this.starts.emit(exchange.url);
    return (response) => {
      if (this.open.get(exchange) !== Infinity) return;
      const bringsNone = response.isDownload === true || response.isEmpty === true;
      this.open.set(exchange, performance.now() + (bringsNone ? 0 : commitMs));
      this.responses.emit({ ...response, url: exchange.url });
    };
  }

  /** Follows the next request for an address, or for any, through its redirects. */
  follow(first: string | undefined): Partial<DocumentResponse> & { end: () => void } {
    let awaited: string | undefined = first;
    const stops = [
      this.starts.add((url) => {
        if (first === undefined && load.url === undefined) load.url = awaited = url;
      }),
      this.responses.add((response) => {
        if (response.url !== awaited) return;
        const next = response.location && URL.parse(response.location, response.url);
        awaited = next ? next.href.split('#', 1)[0] : undefined;
        if (!next) Object.assign(load, response);
      }),
    ];
    const load: ReturnType<DocumentRequests['follow']> = {
      end: () => stops.forEach((stop) => stop()),
    };
    return load;
  }
}

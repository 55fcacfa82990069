import type { Exchange } from '@matinee/replay';
import { Listeners } from '../../../base/listeners.ts';

/** From a document's first bytes to the moment when it has replaced the last one. */
const commitMs = 500;

/** How a request for a document was answered. */
export interface Landing {
  url: string;
  status?: number;
  location?: string;
  failure?: string;
  isDownload?: boolean;
  /** The browser stays where it is, as on a 204. */
  isEmpty?: boolean;
}

/** The requests for documents, from which a navigation's course is read. */
export class Documents {
  private readonly open = new Map<Exchange, number>();
  private readonly starts = new Listeners<string>();
  private readonly landings = new Listeners<Landing>();

  /** The address of a document that some tab or frame is waiting for. */
  get onItsWay(): string | undefined {
    for (const [exchange, until] of this.open) {
      if (until > performance.now()) return exchange.url;
      this.open.delete(exchange);
    }
    return undefined;
  }

  /** Gives the function that ends it. Only its first call counts. */
  begin(exchange: Exchange): (landing: Omit<Landing, 'url'>) => void {
    for (const [other, until] of this.open) if (until < performance.now()) this.open.delete(other);
    this.open.set(exchange, Infinity);
    this.starts.emit(exchange.url);
    return (landing) => {
      if (this.open.get(exchange) !== Infinity) return;
      const bringsNone = landing.isDownload === true || landing.isEmpty === true;
      this.open.set(exchange, performance.now() + (bringsNone ? 0 : commitMs));
      this.landings.emit({ ...landing, url: exchange.url });
    };
  }

  /** Follows the next request for an address, or for any, through its redirects. */
  follow(first: string | undefined): Partial<Landing> & { end: () => void } {
    let awaited: string | undefined = first;
    const stops = [
      this.starts.add((url) => {
        if (first === undefined && trip.url === undefined) trip.url = awaited = url;
      }),
      this.landings.add((landing) => {
        if (landing.url !== awaited) return;
        const next = landing.location && URL.parse(landing.location, landing.url);
        awaited = next ? next.href.split('#', 1)[0] : undefined;
        if (!next) Object.assign(trip, landing);
      }),
    ];
    const trip: ReturnType<Documents['follow']> = { end: () => stops.forEach((stop) => stop()) };
    return trip;
  }
}

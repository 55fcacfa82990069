import { clip } from '@matinee/basics';
import type { Driver, Exchange, Reply } from '@matinee/replay';

export interface SeenRequest {
  exchange: Exchange;
  reply?: Reply;
  end?: Awaited<Exchange['finished']>;
}

const maxRequests = 2000;
const maxProblems = 5;
/** What a page's answer to an action waits for. Pictures and streams don't hold it up. */
const awaited = /^(document|script|fetch|xhr)$/;

export const hasFailed = ({ reply, end }: SeenRequest): boolean =>
  end?.failure !== undefined || (reply?.status ?? 0) >= 400;

/** What a page asks for and complains of, from now until it is stopped. */
export class TrafficMonitor {
  /** The latest, oldest first. */
  readonly seen: SeenRequest[] = [];
  dropped = 0;
  private readonly errors = new Set<string>();
  private readonly stops: ((() => void) | undefined)[];

  constructor(driver: Driver, onEnd?: (seen: SeenRequest) => void) {
    const onRequest = (exchange: Exchange): void => {
      if (!/^https?:/.test(exchange.url)) return;
      const seen: SeenRequest = { exchange };
      if (this.seen.push(seen) > maxRequests && this.seen.shift()) this.dropped += 1;
      void exchange.reply.then((reply) => (seen.reply = reply));
      void exchange.finished.then((end) => {
        seen.end = end;
        onEnd?.(seen);
      });
    };
    this.stops = [
      driver.network?.onRequest(onRequest),
      driver.console?.onEntry(({ level, text }) => {
        const isOwn =
          level === 'exception' || (level === 'error' && !text.startsWith('Failed to load'));
        if (isOwn && this.errors.size <= maxRequests) this.errors.add(text.slice(0, 4000));
      }),
    ];
  }

  get isQuiet(): boolean {
    return this.seen.every(({ exchange, end }) => end ?? !awaited.test(exchange.resourceType));
  }

  problems(hide: (text: string) => string, hideEcho: typeof hide): string[] {
    const failed = this.seen
      .filter(hasFailed)
      .map(
        ({ exchange: { method, url }, reply, end }) =>
          `${method} ${hideEcho(url)}: ${reply?.status ?? end?.failure}`,
      );
    const errors = [...this.errors].map((text) => hideEcho(text).split('\n', 1).join(''));
    const all = [...new Set([...errors, ...failed])];
    const kept = all
      .slice(0, maxProblems)
      .map(hide)
      .map((text) => clip(text, 300));
    return all.length > kept.length ? [...kept, `…${all.length - kept.length} more`] : kept;
  }

  stop(): void {
    for (const stop of this.stops) stop?.();
  }
}

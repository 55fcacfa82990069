import type { Exchange } from '@matinee/replay';

/** How long a request is worth waiting for. One that takes longer is a stream or a long poll. */
const maxWaitMs = { script: 5000, fetch: 3000, other: 10_000 };
/** A script that has arrived still has to reach the browser and run, and can then ask for more. */
export const runMs = 250;

/** What the browser has asked for and is still waiting for. */
export class PendingRequests {
  private readonly open = new Map<Exchange, number>();

  add(exchange: Exchange): void {
    const { resourceType: type, finished } = exchange;
    const ms = maxWaitMs[type === 'script' || type === 'fetch' ? type : 'other'];
    this.open.set(exchange, performance.now() + ms);
    void finished.then(() => setTimeout(() => this.open.delete(exchange), runMs).unref());
  }

  anything(): string | undefined {
    const [first] = this.awaited();
    return first && `${first.url.split('?', 1)[0]} was still loading`;
  }

  private awaited(): Exchange[] {
    return [...this.open].flatMap(([exchange, until]) =>
      until > performance.now() ? exchange : [],
    );
  }
}

import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, type OnModuleDestroy } from '@nestjs/common';
import { Log } from './log.ts';

/** A service's readiness, its background work, and the signal that it is stopping. */
@Injectable()
export class Lifecycle implements OnModuleDestroy {
  private readonly stop = new AbortController();
  private readonly checks = new Map<
    string,
    { check: () => Promise<unknown>; stillServes: boolean }
  >();
  private readonly working = new Set<Promise<void>>();
  readonly stopping = this.stop.signal;

  constructor(private readonly log: Log) {
    setMaxListeners(0, this.stopping);
  }

  /** The service is ready while every check resolves. Without some things, such as another service, it still serves what it can. */
  needs(name: string, check: () => Promise<unknown>, { stillServes = false } = {}): void {
    this.checks.set(name, { check, stillServes });
  }

  async missing({ all }: { all: boolean }): Promise<string[]> {
    if (this.stopping.aborted) return ['a service that is not stopping'];
    const checks = [...this.checks]
      .filter(([, { stillServes }]) => all || !stillServes)
      .map(([name, { check }]) =>
        check().then(
          () => [],
          () => [name],
        ),
      );
    return (await Promise.all(checks)).flat();
  }

  /** Work that nobody awaits. A failure is logged, and a stop waits for it. */
  background(what: string, work: Promise<unknown>): void {
    const tracked: Promise<void> = work
      .catch((error: unknown) => this.log.warn({ err: error }, `Could not ${what}`))
      .then(() => void this.working.delete(tracked));
    this.working.add(tracked);
  }

  /** Repeats work until the service stops. The function that it returns brings the next round forward. */
  every(intervalMs: number, what: string, work: () => Promise<unknown>): () => void {
    let woken = new AbortController();
    const wake = (): void => woken.abort();
    this.stopping.addEventListener('abort', wake);
    const loop = async (): Promise<void> => {
      while (!this.stopping.aborted) {
        woken = new AbortController();
        await work().catch((error: unknown) => this.log.warn({ err: error }, `Could not ${what}`));
        await pause(intervalMs, woken.signal);
      }
    };
    this.background(what, loop());
    return wake;
  }

  async onModuleDestroy(): Promise<void> {
    this.stop.abort();
    await Promise.all(this.working);
  }
}

/** Waits for a time, or until the signal aborts. */
export async function pause(ms: number, signal: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

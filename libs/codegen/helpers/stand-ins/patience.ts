import { setTimeout as sleep } from 'node:timers/promises';
import { failure, NotYet } from '../../../replay/src/patience.ts';

/** One step's deadline. Waiting for the page to settle takes none of its time. */
export class Patience {
  readonly grantedMs: number;
  readonly signal: AbortSignal;
  timeoutMs: number;
  private readonly began = performance.now();

  constructor(grantedMs: number, signal: AbortSignal) {
    this.grantedMs = this.timeoutMs = grantedMs;
    this.signal = signal;
  }

  get elapsedMs(): number {
    return performance.now() - this.began;
  }

  get leftMs(): number {
    return this.timeoutMs - this.elapsedMs;
  }

  extend(ms: number): void {
    this.timeoutMs += ms;
  }

  record(_finding: string): void {}

  /** Looks until nothing is in the way. `goal` is worded to follow "Expected". */
  async until<Result>(
    goal: string,
    look: () => Result | Promise<Result>,
  ): Promise<Exclude<Result, NotYet>> {
    for (;;) {
      this.signal.throwIfAborted();
      const isLast = this.leftMs <= 0;
      const result = await look();
      if (!(result instanceof NotYet)) return result as Exclude<Result, NotYet>;
      if (isLast) throw failure(goal, result);
      await sleep(40);
    }
  }
}

/** Gives what `fallback` does if a promise takes too long. */
export function pTimeout<Value, Late>(
  promise: Promise<Value>,
  { milliseconds, fallback }: { milliseconds: number; fallback: () => Late },
): Promise<Value | Late> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(fallback()), milliseconds);
    void promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

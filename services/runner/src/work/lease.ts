import type { Lease } from '@matinee/contracts';

// The rest of the lease is for an action that has begun to end before another runner can be given the job.
const usableShare = 0.8;
const maxPauseMs = 10 * 60_000;

/**
 * A runner's right to act for a job. While the grid is silent, the runner can't tell whether the job
 * has gone to another runner. So it pauses, and goes on if the grid then renews the lease.
 */
export class HeldLease {
  private usableUntil = 0;
  private timer?: NodeJS.Timeout;
  private waiting: (() => void)[] = [];
  private isOver = false;

  constructor(private readonly giveUp: () => void) {}

  /** Counted from when we sent the offer that it answers, which is never later than the grid counts from. */
  extend({ offerSentAt, durationMs }: Lease): void {
    if (this.isOver) return;
    this.usableUntil = offerSentAt + durationMs * usableShare;
    const leftMs = this.usableUntil - performance.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(this.giveUp, leftMs + maxPauseMs);
    if (leftMs > 0) this.wake();
  }

  /** Gives nothing while the lease is usable. Otherwise it resolves when it is renewed, or over. */
  readonly paused = (): Promise<void> | undefined =>
    this.isOver || performance.now() < this.usableUntil
      ? undefined
      : new Promise((resolve) => this.waiting.push(resolve));

  end(): void {
    this.isOver = true;
    clearTimeout(this.timer);
    this.wake();
  }

  private wake(): void {
    for (const resolve of this.waiting.splice(0)) resolve();
  }
}

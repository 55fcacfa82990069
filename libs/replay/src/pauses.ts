import type { ReplayPorts } from './job.ts';
import type { StepContext } from './steps/context.ts';

/** The times when a run is told not to act. Its time limits don't count them. */
export class Pauses {
  private endedMs = 0;
  private since?: number;

  constructor(private readonly paused: ReplayPorts['paused']) {}

  /** A clock like `performance.now()` that stands still during a pause. */
  now(): number {
    return (this.since ?? performance.now()) - this.endedMs;
  }

  /** Holds a step for as long as the run must not act, and says whether it had to. */
  async hold({ deadline, settling, note }: StepContext): Promise<boolean> {
    const ending = this.paused?.();
    if (!ending) return false;
    const began = performance.now();
    this.since ??= began;
    deadline.suspend();
    await ending;
    const now = performance.now();
    const pausedMs = now - (this.since ?? now);
    this.since = undefined;
    this.endedMs += pausedMs;
    settling.endsAt += pausedMs;
    deadline.signal.throwIfAborted();
    deadline.extend(Math.round(now - began));
    note(
      `It waited ${Math.ceil((now - began) / 1000)} s, as its runner had lost touch with the grid`,
    );
    return true;
  }
}

import pTimeout from 'p-timeout';
import type { Driver } from './driver/driver.ts';
import { type Difference, StepFailure } from './failure.ts';

/** What a look found in place of what a step waits for, worded to follow "but". */
export class NotYet {
  constructor(
    readonly finding: string,
    readonly difference: Difference = {},
    /** How soon to look again if the page announces no change. */
    readonly againInMs = lookAgainMs,
  ) {}
}

// Changes that no event announces, such as a field's value or a transition, are seen within this.
const lookAgainMs = 100;
// A try that has begun may finish, so that a busy machine changes no verdict.
const graceMs = 5000;
/** A short timeout says how long to wait for the app, not how slow the machine may be. */
const minHungMs = 10_000;
/** The grace is counted in these, so that a stall of this process uses up only one. */
const tickMs = 250;
const maxLogged = 8;
/** How often a step that is waiting asks whether there is still something to wait for. */
const askEveryMs = 500;

/** One step's deadline, its abort signal, and the log of what it waited for. */
export class StepDeadline {
  readonly log: string[] = [];
  private readonly began = performance.now();
  private readonly stopper = new AbortController();
  private lastFinding?: string;
  private askedAtMs = 0;
  private watchdog?: NodeJS.Timeout;
  /** When its time is up, from when it began. */
  timeoutMs: number;

  constructor(
    private readonly driver: Driver,
    readonly grantedMs: number,
    /** With this, `until` gives up as soon as the page can't change in the time that is left. */
    private readonly mayChange?: (withinMs: number) => Promise<boolean>,
  ) {
    this.timeoutMs = grantedMs;
  }

  get isOver(): boolean {
    return this.elapsedMs >= this.timeoutMs;
  }

  /** Gives the step all its time again, as for a target that has been healed. */
  renew(): void {
    this.timeoutMs = Math.round(this.elapsedMs) + this.grantedMs;
    this.allow(this.grantedMs);
  }

  /** Gives back time that went on something other than the step. */
  extend(ms: number): void {
    this.timeoutMs += ms;
    this.allow(this.leftMs);
  }

  /** Until the next `extend`, no wait counts as a page that doesn't respond. */
  suspend(): void {
    clearTimeout(this.watchdog);
  }

  /** Lets the step go on for this long before the page counts as not responding. */
  allow(ms: number): void {
    const limitMs = Math.max(Math.round(ms) + graceMs, minHungMs);
    clearTimeout(this.watchdog);
    if (this.signal.aborted) return;
    let ticksLeft = graceMs / tickMs;
    const tick = (): void => {
      if (ticksLeft-- > 0) this.watchdog = setTimeout(tick, tickMs);
      else this.stop(new StepFailure(`The page didn't respond within ${limitMs} ms`));
    };
    this.watchdog = setTimeout(tick, limitMs - graceMs);
  }

  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  get elapsedMs(): number {
    return performance.now() - this.began;
  }

  get leftMs(): number {
    return Math.max(1, this.timeoutMs - this.elapsedMs);
  }

  /** Holding leaves some of the time for the step itself. */
  get mayHold(): boolean {
    return this.elapsedMs < this.timeoutMs * 0.8;
  }

  stop(reason: unknown): void {
    this.stopper.abort(reason);
  }

  /** Runs a step's work, and ends it if one of the signals aborts or the page never answers. */
  async oversee(work: () => Promise<void>, signals: AbortSignal[]): Promise<void> {
    this.allow(this.timeoutMs);
    const stop = (): void => this.stop(signals.find(({ aborted }) => aborted)?.reason);
    for (const signal of signals) {
      if (signal.aborted) stop();
      signal.addEventListener('abort', stop);
    }
    try {
      this.signal.throwIfAborted();
      await pTimeout(work(), { milliseconds: Infinity, signal: this.signal });
    } finally {
      clearTimeout(this.watchdog);
      for (const signal of signals) signal.removeEventListener('abort', stop);
    }
  }

  /** Looks until it finds, and at least once. `goal` is worded to follow "Expected". */
  async until<Value>(
    goal: string,
    look: () => Promise<Value | NotYet> | Value | NotYet,
  ): Promise<Value> {
    for (;;) {
      const isLast = this.isOver;
      const result = await look();
      this.signal.throwIfAborted();
      if (!(result instanceof NotYet)) return result;
      this.record(result.finding);
      if (isLast && this.isOver) throw failure(goal, result);
      await this.endIfStill();
      await this.driver.nextChange(Math.min(result.againInMs, this.leftMs));
      this.signal.throwIfAborted();
    }
  }

  /** Waits while `reason` gives one, for a bounded time. It never fails the step. */
  async holdWhile(
    reason: () => Promise<string | undefined> | string | undefined,
    maxMs = Infinity,
  ): Promise<void> {
    const end = this.elapsedMs + maxMs;
    for (
      let why = await reason();
      why !== undefined && this.mayHold && this.elapsedMs < end;
      why = await reason()
    ) {
      this.record(why);
      await this.driver.nextChange(20);
      this.signal.throwIfAborted();
    }
  }

  record(finding: string): void {
    if (finding === this.lastFinding) return;
    this.lastFinding = finding;
    if (this.log.length === maxLogged) this.log.splice(maxLogged / 2, 1);
    this.log.push(`${Math.round(this.elapsedMs)} ms: ${finding}`);
  }

  private async endIfStill(): Promise<void> {
    if (!this.mayChange || this.isOver || this.elapsedMs < this.askedAtMs + askEveryMs) return;
    this.askedAtMs = this.elapsedMs;
    if (await this.mayChange(this.leftMs)) return;
    const { lastFinding } = this;
    this.record('the page has nothing under way that could change that');
    this.lastFinding = lastFinding;
    this.timeoutMs = Math.floor(this.elapsedMs);
  }
}

export function failure(goal: string, { finding, difference }: NotYet): StepFailure {
  return new StepFailure(`Expected ${goal}, but ${finding}`, {
    expected: goal,
    actual: finding,
    ...difference,
  });
}

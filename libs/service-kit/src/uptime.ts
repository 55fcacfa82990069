/**
 * For how long a repeating sweep has worked without a failure or a stall. While a service is away,
 * nobody can report to it, so it must not take their silence as their end.
 */
export class Uptime {
  private since?: number;
  private lastAt = 0;

  constructor(private readonly maxGapMs: number) {}

  /** Call it in each round, after reading what has gone silent. */
  measure(): number {
    const now = performance.now();
    if (this.since === undefined || now - this.lastAt > this.maxGapMs) this.since = now;
    this.lastAt = now;
    return now - this.since;
  }

  /** Starts the count again if the round fails. */
  async watch(round: Promise<void>): Promise<void> {
    await round.catch((error: unknown) => {
      this.since = undefined;
      throw error;
    });
  }
}

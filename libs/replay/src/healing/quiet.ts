import type { Target } from '@matinee/steps';
import type { Stillness } from '../driver/recognition.ts';
import type { StepContext } from '../steps/context.ts';
import { isCall } from '../traffic-log.ts';

/**
 * - `still`: nothing is due that could bring the target.
 * - `polls`: only a poll could, and it hasn't changed the page's controls.
 * - `listens`: a socket, a worker or a frame could, at any time.
 */
export type Quiet = 'still' | 'polls' | 'listens';

const quietMs = 500;
const pollMs = 10_000;
const askEveryMs = 100;

/** Tells when a page whose target is missing has settled, and has stayed as it is for a moment. */
export class QuietWatch {
  private since?: { at: number; seen: Stillness };
  private askedAt = -Infinity;
  private told?: number;

  constructor(
    private readonly context: StepContext,
    private readonly target: Target,
  ) {}

  /** Gives an answer once for each state of the page's controls. */
  async look(): Promise<Quiet | undefined> {
    const { driver, deadline, settling, trafficLog } = this.context;
    if (performance.now() - this.askedAt < askEveryMs) return undefined;
    const isAtWork = (await settling.work.all()).length > 0;
    const seen = isAtWork ? undefined : await driver.recognition?.effects?.stillness(this.target);
    const now = (this.askedAt = performance.now());
    if (!seen || seen.wakesInMs < deadline.leftMs) return void (this.since = undefined);
    if (this.since?.seen.controls !== seen.controls) this.since = { at: now, seen };

    const { at } = this.since;
    const calls = trafficLog.requests.filter(isCall);
    const isPolling = calls.some(
      (entry) => entry.at > now - pollMs && settling.work.isPolled(entry),
    );
    // A clock may be counting down to the target, and a poll may be waiting for a job.
    const mayBring = isPolling || seen.listens ? seen.saysWait : seen.repeats;
    if (mayBring) return void (this.since = undefined);
    if (now - at < quietMs || this.told === seen.controls) return undefined;
    this.told = seen.controls;
    const hasStream = calls.some((entry) => !entry.isFinished && entry.at < at);
    if (seen.listens || hasStream || (driver.tabs?.list().length ?? 1) > 1) return 'listens';
    return isPolling ? 'polls' : 'still';
  }
}

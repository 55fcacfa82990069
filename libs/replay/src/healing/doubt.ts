import { type Demand, type Effect, isByProof } from '@matinee/heal';
import { describeTarget, type Target } from '@matinee/steps';
import { failure, NotYet } from '../step-deadline.ts';
import { LateFailure } from '../step-record.ts';
import type { StepContext } from '../steps/context.ts';
import type { RunEffects } from './run-effects.ts';
import type { Trial } from './trial.ts';

export interface Grounds {
  target: Target;
  effect: Effect;
  demand: Demand;
  /** Begins the sentence that says what the control did instead. */
  subject: string;
}

/** A control that has to do what its step did before, or else fails the step. */
export class Doubt {
  /** Its step has dealt with the objection. */
  isTold = false;
  private trial?: Trial;

  constructor(
    private readonly context: StepContext,
    private readonly effects: RunEffects,
    readonly grounds: Grounds,
  ) {}

  get objection(): string | undefined {
    return this.trial?.objection;
  }

  get reason(): string {
    return `${this.grounds.subject} ${this.objection}`;
  }

  private get goal(): string {
    return `${describeTarget(this.grounds.target)} to do what it did before`;
  }

  private get lateFailure(): LateFailure | undefined {
    if (this.objection === undefined || this.isTold) return undefined;
    return new LateFailure(this.context.record, failure(this.goal, new NotYet(this.reason)));
  }

  /** Call it before each try to send the input. */
  async hold(): Promise<void> {
    const { effect, demand } = this.grounds;
    this.trial ??= await this.effects.hold(this.context, effect, demand, () => this.lateFailure);
  }

  /** Call it once the input is sent. */
  async judge(): Promise<void> {
    const { context, effects, trial } = this;
    const { demand } = this.grounds;
    if (!trial) return;
    await trial.afterInput();
    if (!trial.objection && !trial.isMet && demand !== 'writes') {
      await context.settling.settle(context);
      await trial.conclude(context);
    }
    if (trial.objection) return;
    if (trial.hasWritten) effects.isUnconfirmed = false;
    else if (isByProof(demand)) effects.isUnconfirmed = true;
    // The next step may look at the page while it is at work, so the rest is judged later.
    await context.lateChecks.readBack(context, {
      goal: this.goal,
      look: async (later) => ((await trial.conclude(later)) ? new NotYet(this.reason) : undefined),
    });
  }

  async drop(): Promise<void> {
    await this.trial?.end();
  }
}

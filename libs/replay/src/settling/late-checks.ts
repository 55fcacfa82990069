import { catalogue, type Step } from '@matinee/steps';
import { StepFailure } from '../failure.ts';
import { isCall, isWrite, type Journal } from '../journal.ts';
import { failure, type NotYet } from '../patience.ts';
import { LateFailure, type StepRecord, withParents } from '../step-record.ts';
import type { StepContext } from '../steps/context.ts';
import type { Settling } from './settling.ts';

/** Checks that a control still has what a step gave it. */
export interface ReadBack {
  /** Worded to follow "Expected". */
  goal: string;
  look: (context: StepContext) => Promise<NotYet | undefined>;
  /** With this, later actions needn't wait: it tells the app's second thoughts from what they do. */
  lookAfterActions?: () => Promise<NotYet | undefined>;
}

interface Deferred extends ReadBack {
  record: StepRecord;
  action: number;
}

interface Passed {
  record: StepRecord;
  at: number;
  again: (context: StepContext) => Promise<void>;
}

/**
 * What is left to check of steps that have passed. They don't wait for it, so that the next step can
 * see the page at work. Methods reject with a `LateFailure`.
 */
export class LateChecks {
  private readBacks: Deferred[] = [];
  private assertion?: Passed;
  private refusedAt = -Infinity;

  constructor(
    private readonly journal: Journal,
    private readonly settling: Settling,
  ) {
    journal.onOutcome((entry) => {
      const { status, isCancelled, exchange } = entry;
      const isRefused =
        status === undefined ? !isCancelled && journal.sites.has(exchange.url) : status >= 400;
      if (isRefused && isWrite(entry) && isCall(entry) && !settling.work.isPolled(entry))
        this.refusedAt = performance.now();
    });
  }

  /** Whether a write has been refused since the latest action began. */
  get hasRefusal(): boolean {
    return this.refusedAt > (this.journal.actions.latest?.at ?? Infinity);
  }

  /** Call it once a first look has found the value in place. */
  async readBack(context: StepContext, readBack: ReadBack): Promise<void> {
    const { record } = context;
    if ((await this.settling.work.all()).length === 0) return finish(context, readBack, false);
    // Later steps can depend on whether it passed.
    if (withParents(record).some(({ step }) => step.allowFail)) return finish(context, readBack);
    this.readBacks.push({ ...readBack, record, action: this.journal.actions.count });
  }

  notePass(record: StepRecord, again: Passed['again']): void {
    this.assertion = { record, again, at: performance.now() };
  }

  async beforeAction(next: Step): Promise<void> {
    await this.checkAssertion();
    const isInput = catalogue[next.type].group === 'action';
    for (const each of this.readBacks.splice(0)) {
      if (!isInput || !each.lookAfterActions) await this.finish(each);
      else {
        // It costs no waiting to see whether the value has gone already.
        if (each.action === this.journal.actions.count)
          await each.record.resume(async (context) => {
            if (await each.look(context)) await finish(context, each);
          });
        this.readBacks.push(each);
      }
    }
  }

  /** The step may have waited for a write since `beforeAction`. */
  async beforeInput(context: StepContext): Promise<void> {
    const assertion = this.takeDoubted();
    this.assertion = undefined;
    await assertion?.again(context).catch((error: unknown) => {
      throw error instanceof StepFailure ? new LateFailure(assertion.record, error) : error;
    });
  }

  async atEnd(): Promise<void> {
    for (const each of this.readBacks.splice(0)) await this.finish(each);
    await this.checkAssertion();
  }

  forget(): void {
    this.readBacks = [];
    this.assertion = undefined;
  }

  private finish({ record, action, goal, look, lookAfterActions }: Deferred): Promise<void> {
    const isLatest = action === this.journal.actions.count;
    return record.resume(async (context) => {
      await this.settling.settle(context, action);
      await finish(context, { goal, look: (!isLatest && lookAfterActions) || look }, false);
    });
  }

  /** The page may have shown what it hoped for, and then taken it back. */
  private takeDoubted(): Passed | undefined {
    const { assertion } = this;
    if (!assertion || this.refusedAt <= assertion.at) return undefined;
    this.assertion = undefined;
    return assertion;
  }

  private async checkAssertion(): Promise<void> {
    const assertion = this.takeDoubted();
    await assertion?.record.resume(assertion.again);
  }
}

async function finish(
  context: StepContext,
  { goal, look }: ReadBack,
  settles = true,
): Promise<void> {
  if (settles) await context.settling.settle(context);
  const problem = await look(context);
  if (problem) throw failure(goal, problem);
}

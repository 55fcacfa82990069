import { type Page, test } from '@playwright/test';
import { LateFailure } from '../../replay/src/step-record.ts';
import type { StepContext } from '../../replay/src/steps/context.ts';
import { run } from './run.ts';
import { Patience } from './stand-ins/patience.ts';
import type { Step, StepContext as OwnContext, StepRecord } from './stand-ins/replayer.ts';
import { timeout } from './test-file.ts';

export interface Timed {
  timeout?: number;
}

export type StepFields = Partial<Step> & Pick<Step, 'type' | 'title'> & Timed;

function contextFor(record: StepRecord, timeoutMs: number): StepContext {
  const { watcher, journal, settling, lateChecks } = run;
  const context: OwnContext = {
    driver: watcher,
    patience: new Patience(timeoutMs, run.stopper.signal),
    journal,
    settling,
    lateChecks,
    record,
    note: (text) => run.warn(text, 'note'),
    requestCountAt: (since) => Number(since),
  };
  return context as never;
}

/** Runs one step of the test, with a deadline of its  */
export function step<Result>(
  page: Page,
  { timeout: timeoutMs = timeout, ...fields }: StepFields,
  work: (context: StepContext) => Promise<Result>,
): Promise<Result> {
  const record: StepRecord = {
    step: { url: '', ...fields },
    parent: run.block as never,
    allowErrors: run.allowErrors,
    resume: (more) =>
      more(contextFor(record, timeoutMs) as never).catch((error: unknown) => {
        throw new LateFailure(record as never, error);
      }),
  };
  return test.step(fields.title, async () => {
    await run.enter(page);
    try {
      if (!/^(assert|extract|wait)/.test(fields.type))
        await run.lateChecks.beforeAction(record.step as never).catch((late) => run.blame(late));
      run.dialogs = run.dialogs.filter(({ isOver }) => !isOver);
      const result = await work(contextFor(record, timeoutMs));
      run.stopper.signal.throwIfAborted();
      return result;
    } catch (error) {
      const cause: unknown = run.fault ?? run.stopper.signal.reason ?? error;
      run.stopper = new AbortController();
      // What is left to check must not keep a clean-up from running.
      if (!run.block && !page.isClosed()) run.lateChecks.forget();
      throw cause;
    }
  });
}

/** The timeout for one of Playwright's own calls. A try that has begun gets time to finish. */
export const timeLeft = ({ patience }: StepContext): { timeout: number } => ({
  timeout: Math.max(patience.leftMs, 2000),
});

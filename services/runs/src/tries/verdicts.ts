import { subjects } from '@matinee/contracts';
import { Bus, DurableEvents, Metrics, notFound, Outbox } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import { GridOrders } from './grid-orders.ts';
import { unfinished, unreportedResult, withScript } from './stored-run.ts';
import { type Ending, Transitions } from './transitions.ts';

const anyAttempt = 2 ** 31 - 1;

/** The only place where a try or a run ends. Each ends once, however often it is told to. */
@Injectable()
export class Verdicts implements OnApplicationBootstrap {
  private readonly verdicts: ReturnType<Metrics['counter']>;
  private readonly durations: ReturnType<Metrics['seconds']>;

  constructor(
    private readonly database: Database,
    private readonly transitions: Transitions,
    private readonly orders: GridOrders,
    private readonly outbox: Outbox,
    private readonly events: DurableEvents,
    private readonly bus: Bus,
    metrics: Metrics,
  ) {
    this.verdicts = metrics.counter('runs_total', 'Runs that have ended', ['status']);
    this.durations = metrics.seconds(
      'run_duration',
      'How long the steps of a try took',
      [1, 5, 15, 60, 300, 1800],
    );
  }

  onApplicationBootstrap(): void {
    this.events.consume('run-abandoned', ({ jobId, reason }) =>
      this.endUnreported(jobId, anyAttempt, reason),
    );
  }

  /** A runner's verdict. One from an attempt that a later one has replaced is dropped. */
  accept(tryId: string, attempt: number, result: Ending['result']): Promise<void> {
    return this.end({ tryId, upToAttempt: attempt, result, mayRetry: true });
  }

  /** Ends a try that no runner will report on: as cancelled if that was asked for, else as broken. */
  async endUnreported(tryId: string, upToAttempt: number, error?: string): Promise<void> {
    const run = await this.database.run.findFirst({
      where: { status: unfinished, tries: { some: { id: tryId } } },
      include: withScript,
    });
    if (!run || (error === undefined && !run.cancelRequested)) return;
    const ending = run.cancelRequested
      ? ({ status: 'cancelled' } as const)
      : ({ status: 'broken', error } as const);
    await this.end({
      tryId,
      upToAttempt,
      result: { ...unreportedResult(run, ending), ...ending },
      mayRetry: false,
    });
  }

  endIfCancelled(tryId: string, upToAttempt: number): Promise<void> {
    return this.endUnreported(tryId, upToAttempt);
  }

  /** Cancels a run or a batch. A run that has started first runs its `after` steps. */
  async cancel(taskId: string): Promise<void> {
    const task = { OR: [{ id: taskId }, { batchId: taskId }] };
    if (!(await this.database.run.findFirst({ where: task, select: { id: true } })))
      throw notFound(`run "${taskId}"`);
    await this.database.run.updateMany({
      where: { ...task, status: unfinished },
      data: { cancelRequested: true },
    });
    const tries = await this.database.try.updateManyAndReturn({
      where: { run: task, status: unfinished },
      data: { gridOrder: 'cancel' },
    });
    await this.orders.sendNow(tries);
    for (const { id, status } of tries) if (status === 'queued') await this.endIfCancelled(id, 0);
  }

  private async end(ending: Ending): Promise<void> {
    const outcome = await this.transitions.end(ending);
    if (!outcome) return;
    const { status, durationMs } = ending.result;
    if (durationMs !== undefined) this.durations.observe(durationMs / 1000);
    this.bus.publish(subjects.batchChanged(outcome.batchId));
    if (outcome.retry) return this.orders.sendNow([{ ...outcome.retry, gridOrder: 'submit' }]);
    this.verdicts.inc({ status });
    this.outbox.flush();
  }
}

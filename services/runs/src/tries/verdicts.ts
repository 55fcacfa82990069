import { subjects } from '@matinee/contracts';
import type { Result, Verdict } from '@matinee/results';
import { Bus, DurableEvents, Metrics, notFound, Outbox, outboxRow } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database.ts';
import type { Prisma } from '../generated/client.ts';
import { GridOrders } from './grid-orders.ts';
import { settingsOf, unfinished, unreportedResult, withScript } from './stored-run.ts';

const headline = (error: string | undefined): string | undefined =>
  error?.split('\n', 1)[0]?.slice(0, 1000).replaceAll('\0', '');

/** The only place where a try or a run ends. Each ends once, however often it is told to. */
@Injectable()
export class Verdicts implements OnApplicationBootstrap {
  private readonly verdicts: ReturnType<Metrics['counter']>;
  private readonly durations: ReturnType<Metrics['seconds']>;

  constructor(
    private readonly database: Database,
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
      this.endUnreported({ id: jobId }, reason),
    );
  }

  /** A runner's verdict. One from an attempt that a later one has replaced is dropped. */
  async accept(
    tryId: string,
    attempt: number,
    result: Result & { status: Verdict },
  ): Promise<void> {
    await this.end({ id: tryId, attempt }, result, { mayRetry: true });
  }

  /** Ends a try that no runner will report on: as cancelled if that was asked for, else as broken. */
  async endUnreported(where: Prisma.TryWhereInput, error: string): Promise<void> {
    const found = await this.database.try.findFirst({
      where: { status: unfinished, ...where },
      include: { run: { include: withScript } },
    });
    if (!found) return;
    const ending = found.run.cancelRequested
      ? ({ status: 'cancelled' } as const)
      : ({ status: 'broken', error } as const);
    await this.end(
      { ...where, id: found.id },
      { ...unreportedResult(found.run, ending), ...ending },
      { mayRetry: false },
    );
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
    for (const { id, status } of tries)
      if (status === 'queued') await this.endUnreported({ id, status }, '');
  }

  private async end(
    where: Prisma.TryWhereInput,
    result: Result & { status: Verdict },
    { mayRetry }: { mayRetry: boolean },
  ): Promise<void> {
    const { status, durationMs } = result;
    const outcome = await this.database.$transaction(async (transaction) => {
      const [ended] = await transaction.try.updateManyAndReturn({
        where: { status: unfinished, ...where },
        data: { status, result: JSON.stringify(result) },
        omit: { result: true },
      });
      if (!ended) return undefined;
      const run = await transaction.run.findFirstOrThrow({
        where: { id: ended.runId },
        include: { batch: true },
      });
      const { id: runId, batchId, uiTestId } = run;

      const unwanted = status === 'failed' || status === 'broken';
      if (
        mayRetry &&
        unwanted &&
        !run.cancelRequested &&
        ended.number <= (settingsOf(run).retries ?? 0)
      ) {
        return {
          batchId,
          retry: await transaction.try.create({
            data: { id: newId(), runId, number: ended.number + 1, needs: ended.needs },
          }),
        };
      }
      const flaky = status === 'passed' && ended.number > 1;
      await transaction.run.updateMany({
        where: { id: runId },
        data: { status, error: headline(result.error), durationMs, flaky, finishedAt: new Date() },
      });
      await transaction.outbox.createMany({
        data: outboxRow('run-finished', { runId, batchId, uiTestId, status }),
      });
      return { batchId };
    });
    if (!outcome) return;
    if (durationMs !== undefined) this.durations.observe(durationMs / 1000);
    if (!outcome.retry) this.verdicts.inc({ status });
    this.bus.publish(subjects.batchChanged(outcome.batchId));
    if (outcome.retry) await this.orders.sendNow([outcome.retry]);
    else this.outbox.flush();
  }
}

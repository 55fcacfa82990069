import { isFinished } from '@matinee/results';
import { acrossNamespaces, chunksOf, inNamespace, Lifecycle, Log } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import { unfinished } from '../documents/stored-run.ts';
import { Prisma, type Run } from '../generated/client.ts';
import { GridOrders } from '../tries/grid-orders.ts';
import { Verdicts } from '../tries/verdicts.ts';
import { PlanOutcomes } from './plan-outcomes.ts';

const beforeTeardown: Prisma.EnumPartNullableFilter = { in: ['setup', 'test'] };

/**
 * Moves a plan's run on: from setup to tests to teardown to its outcome. It decides from the
 * database alone, and each move can be repeated, so any replica can take over at any point.
 */
@Injectable()
export class PlanProgress implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly verdicts: Verdicts,
    private readonly orders: GridOrders,
    private readonly outcomes: PlanOutcomes,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every(2000, 'move plans on', () => this.sweep());
  }

  private async sweep(): Promise<void> {
    const open = await acrossNamespaces(() =>
      this.database.planRun.findMany({
        where: { finishedAt: null },
        select: { id: true, namespace: true },
      }),
    );
    for (const { id, namespace } of open) await inNamespace(namespace, () => this.advance(id));
  }

  /** The sweep would get there too. A call at once lets fail-fast act before a runner's slot is free. */
  async advance(id: string): Promise<void> {
    try {
      const planRun = await this.database.planRun.findFirst({ where: { id, finishedAt: null } });
      if (!planRun) return;
      // Read before the setups, so that a failed one's tests are broken before fail-fast could cancel them.
      const failure = planRun.failFast && (await this.firstFailure(id));
      const supporting = await this.database.run.findMany({
        where: { batchId: id, part: { in: ['setup', 'teardown'] } },
      });
      const endedSetups = supporting.filter(
        ({ part, status }) => part === 'setup' && isFinished(status),
      );
      for (const setup of endedSetups) if (setup.status !== 'passed') await this.giveUpAfter(setup);
      if (failure) await this.stopAfter(failure);
      for (const { status, environment } of endedSetups)
        if (status === 'passed') await this.release({ batchId: id, part: 'test', environment });

      for (const { id: runId, part, held, environment } of supporting) {
        if (part !== 'teardown' || !held) continue;
        if (!(await this.anyOpen({ batchId: id, environment, part: beforeTeardown })))
          await this.release({ id: runId });
      }
      if (!(await this.anyOpen({ batchId: id }))) await this.outcomes.conclude(planRun);
    } catch (error) {
      this.log.warn({ err: error, planRunId: id }, 'A plan will be moved on later');
    }
  }

  private async anyOpen(where: Prisma.RunWhereInput): Promise<boolean> {
    const open = await this.database.run.findFirst({
      where: { ...where, status: unfinished },
      select: { id: true },
    });
    return open !== null;
  }

  /** No step of these runs failed, so triage doesn't count them against their tests. */
  private async giveUpAfter({ batchId, environment, name, status, error }: Run): Promise<void> {
    const tests = { batchId, environment, part: 'test', status: 'queued' } as const;
    if (status === 'cancelled') return this.verdicts.cancelRuns(tests);
    const reason = `The plan's setup "${name}" didn't pass, so this test didn't run. ${error ?? ''}`;
    await this.verdicts.endQueued(tests, { status: 'broken', error: reason.trim() });
  }

  private firstFailure(batchId: string): Promise<Run | null> {
    return this.database.run.findFirst({
      where: {
        batchId,
        part: beforeTeardown,
        status: { in: ['failed', 'broken'] },
        quarantine: { equals: Prisma.AnyNull },
      },
      orderBy: { finishedAt: 'asc' },
    });
  }

  private async stopAfter({ batchId, name }: Run): Promise<void> {
    const rest = { batchId, part: beforeTeardown, cancelRequested: false };
    if (await this.anyOpen(rest))
      await this.database.planRun.updateMany({
        where: { id: batchId, stoppedBy: null },
        data: { stoppedBy: name },
      });
    await this.verdicts.cancelRuns({ batchId, part: beforeTeardown });
  }

  private async release(runs: Prisma.RunWhereInput): Promise<void> {
    const held = { ...runs, held: true, status: 'queued' } as const;
    const select = { id: true };
    // Their ids are in the order in which they should start.
    const waiting = await this.database.run.findMany({
      where: held,
      select,
      orderBy: { id: 'asc' },
    });
    for (const some of chunksOf(waiting, 500)) {
      const tries = await this.database.$transaction(async (transaction) => {
        const freed = await transaction.run.updateManyAndReturn({
          where: { ...held, id: { in: some.map(({ id }) => id) } },
          data: { held: false },
          select,
        });
        return transaction.try.updateManyAndReturn({
          where: { runId: { in: freed.map(({ id }) => id) }, status: 'queued' },
          data: { gridOrder: 'submit' },
        });
      });
      await this.orders.sendNow(tries.toSorted((a, b) => (a.id < b.id ? -1 : 1)));
    }
  }
}

import {
  acrossNamespaces,
  asRefusal,
  inNamespace,
  internalError,
  Lifecycle,
  Log,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Plan as Row, Prisma } from '../generated/client.ts';
import { PlanOutcomes } from '../plans/plan-outcomes.ts';
import { PlanStarter } from '../plans/plan-starter.ts';
import { presentPlan } from '../plans/plans.ts';
import { dueTime } from '../plans/schedule.ts';

/** Another replica has fired this time, or the plan has been changed. */
class NoLongerDue extends Error {}

/**
 * Starts plans that are due. Moving the due time on commits together with the run, so each time
 * fires once, whichever replica gets there first and whenever one dies.
 */
@Injectable()
export class Scheduler implements OnApplicationBootstrap {
  constructor(
    private readonly database: Database,
    private readonly starter: PlanStarter,
    private readonly outcomes: PlanOutcomes,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every(2000, 'start scheduled plans', () => this.fireDue());
  }

  private async fireDue(): Promise<void> {
    const due = await acrossNamespaces(() =>
      this.database.plan.findMany({
        where: { nextRunAt: { lte: new Date() } },
        orderBy: { nextRunAt: 'asc' },
        take: 100,
      }),
    );
    for (const row of due) {
      await inNamespace(row.namespace, () => this.fire(row)).catch((error: unknown) => {
        if (!(error instanceof NoLongerDue))
          this.log.warn({ err: error, planId: row.id }, 'A scheduled plan will be tried again');
      });
    }
  }

  private async fire(row: Row): Promise<void> {
    const plan = presentPlan(row);
    const { id, nextRunAt, updatedAt } = row;
    // The next time counts from now, so all that were missed in an outage make one run.
    const claim = async (
      client: Prisma.TransactionClient,
      skippedAt: Date | null = null,
    ): Promise<void> => {
      const { count } = await client.plan.updateMany({
        where: { id, nextRunAt, updatedAt },
        data: { nextRunAt: dueTime(plan.schedule), skippedAt },
      });
      if (count === 0) throw new NoLongerDue();
    };
    const stillGoing = await this.database.planRun.count({
      where: { planId: id, trigger: 'schedule', finishedAt: null },
    });
    if (stillGoing > 0) return claim(this.database, nextRunAt);

    try {
      await this.starter.start(plan, {}, 'schedule', claim);
    } catch (error) {
      const refusal = asRefusal(error);
      if (error instanceof NoLongerDue || refusal?.status === 503) throw error;
      if (!refusal) this.log.error({ err: error, planId: id }, 'Could not start a scheduled plan');
      await this.outcomes.recordFailedStart(plan, (refusal ?? internalError).message, claim);
    }
  }
}

import { diagnose } from '@matinee/diagnosis';
import { batchStatus } from '@matinee/results';
import { currentIdentity } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { v7 as newId } from 'uuid';
import { Database } from '../database.ts';
import type { Outcome, PlanRun, Prisma, Run } from '../generated/client.ts';
import { Failures } from '../history/failures.ts';
import { Deliveries } from '../notifications/deliveries.ts';
import type { Change } from '../notifications/message.ts';
import { maxListedFailures, Notifier } from '../notifications/notifier.ts';
import { runsOfBatch } from './batch-runs.ts';
import { type Alongside, lineOf } from './plan-starter.ts';
import type { Plan } from './schemas.ts';

const isFailure = ({ status, quarantine }: Run): boolean =>
  (status === 'failed' || status === 'broken') && quarantine === null;

const failureKey = ({ testKey, engine, environment, viewport, device, row }: Run): string =>
  JSON.stringify([testKey, engine, environment, viewport ?? device, row]);

function outcomeOf(runs: Run[]): Outcome {
  if (runs.some(isFailure)) return 'failing';
  return runs.some(({ status }) => status === 'cancelled') ? 'cancelled' : 'passing';
}

/** A plan that has never run counts as passing, so its first failure is news and its first pass isn't. */
function changeFrom(before: PlanRun | null, now: PlanRun): Change | undefined {
  const wasFailing = before?.outcome === 'failing';
  if (now.outcome === 'passing') return wasFailing ? 'recovered' : undefined;
  if (!wasFailing) return 'started-failing';
  const known = new Set(before.failures);
  return now.failures.some((key) => !known.has(key)) ? 'new-failures' : undefined;
}

/** Ends a plan's run. Its outcome, its notifications and the end of its sign-ins are one commit. */
@Injectable()
export class PlanOutcomes {
  constructor(
    private readonly database: Database,
    private readonly failures: Failures,
    private readonly notifier: Notifier,
    private readonly deliveries: Deliveries,
  ) {}

  async conclude({ id }: PlanRun): Promise<void> {
    const runs = await runsOfBatch(this.database, id);
    const failures = runs.filter(isFailure).map(failureKey);
    const causes = await this.causesOf(runs.filter(isFailure).slice(0, maxListedFailures));
    await this.database.$transaction(async (transaction) => {
      const [ended] = await transaction.planRun.updateManyAndReturn({
        where: { id, finishedAt: null },
        data: { outcome: outcomeOf(runs), failures, finishedAt: new Date() },
      });
      if (!ended) return;
      await transaction.planSignIn.deleteMany({ where: { batchId: id } });
      await this.announce(transaction, ended, runs, causes);
    });
    this.deliveries.wake();
  }

  /** Nobody is there to be refused when a schedule fires, so the refusal becomes a broken run. */
  async recordFailedStart(plan: Plan, reason: string, alongside: Alongside): Promise<void> {
    await this.database.$transaction(async (transaction) => {
      await alongside(transaction);
      const ended = await transaction.planRun.create({
        data: {
          id: newId(),
          planId: plan.id,
          name: plan.name,
          trigger: 'schedule',
          line: lineOf(plan, {}),
          branch: plan.branch,
          error: reason.replaceAll('\0', ''),
          outcome: 'failing',
          failures: ['start'],
          createdBy: currentIdentity().name,
          finishedAt: new Date(),
        },
      });
      await this.announce(transaction, ended, []);
    });
    this.deliveries.wake();
  }

  /** A failure that can't be explained is still announced, with its error. */
  private async causesOf(runs: Run[]): Promise<Map<string, string>> {
    const causes = new Map<string, string>();
    for (const { id } of runs.filter(({ startedAt }) => startedAt !== null)) {
      await this.failures
        .read(id)
        .then(({ failure, lastPass }) => causes.set(id, diagnose(failure, lastPass).cause.headline))
        .catch(() => undefined);
    }
    return causes;
  }

  private async announce(
    transaction: Prisma.TransactionClient,
    planRun: PlanRun,
    runs: Run[],
    causes = new Map<string, string>(),
  ): Promise<void> {
    const { id, planId, line, outcome } = planRun;
    if (line === null || outcome === 'cancelled') return;
    // Two runs that end together take turns, or both would announce the same change.
    await transaction.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${planId}, 0))`;
    const newest = await transaction.planRun.findFirst({
      where: { planId, line, id: { not: id }, outcome: { in: ['passing', 'failing'] } },
      orderBy: { id: 'desc' },
    });
    const isOvertaken = newest !== null && newest.id > id;
    await this.notifier.queue(transaction, {
      planRun,
      runs,
      status: runs.length === 0 ? 'broken' : batchStatus(runs.map(({ status }) => status)),
      failures: runs.filter(isFailure),
      causes,
      change: isOvertaken ? undefined : changeFrom(newest, planRun),
    });
  }
}

import { type JobKind, type QueuedJob, subjects } from '@matinee/contracts';
import { Bus, Outbox, outboxRow } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Job, Prisma } from '../generated/client.ts';

/** How jobs enter the queue, and leave it without a runner's report. */
@Injectable()
export class Queue {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly outbox: Outbox,
  ) {}

  async submit(jobs: QueuedJob[]): Promise<void> {
    await Promise.all([
      this.database.turn.createMany({ data: { servedAt: new Date(0) }, skipDuplicates: true }),
      this.database.job.createMany({ data: jobs, skipDuplicates: true }),
    ]);
    this.bus.publish(subjects.jobsQueued);
    if (jobs.some(({ kind }) => kind === 'agent')) this.bus.publish(subjects.agentJobsQueued);
  }

  async cancel(ids: string[], endedIds: string[] = []): Promise<void> {
    await this.database.job.deleteMany({ where: { id: { in: endedIds }, runnerId: null } });
    await this.abandon({ id: { in: ids }, runnerId: null }, () => 'It was cancelled');
    const held = await this.database.job.updateManyAndReturn({
      where: { id: { in: ids } },
      data: { cancelRequested: true },
    });
    for (const { id } of held) this.bus.publish(subjects.cancel(id));
  }

  /** Removes jobs, and tells their owners why in the same commit. */
  async abandon(where: Prisma.JobWhereInput, reasonFor: (job: Job) => string): Promise<void> {
    for (const job of await this.database.job.findMany({ where })) {
      await this.database.$transaction(async (transaction) => {
        const { count } = await transaction.job.deleteMany({
          where: { AND: [where, { id: job.id }] },
        });
        const name = `${job.kind as JobKind}-abandoned` as const;
        if (count > 0)
          await transaction.outbox.create({
            data: outboxRow(name, { jobId: job.id, reason: reasonFor(job) }, job.namespace),
          });
      });
      this.outbox.flush();
    }
  }
}

import type { WorkerJob, WorkerJobs, WorkerReport } from '@matinee/contracts';
import { acrossNamespaces } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { GridSettings } from '../grid-settings.ts';
import { Leases } from './leases.ts';

/** Serves the replicas of `agent`. They hold leases as runners do, but need no stream and aren't listed. */
@Injectable()
export class AgentWorkers {
  constructor(
    private readonly leases: Leases,
    private readonly database: Database,
    private readonly settings: GridSettings,
  ) {}

  async heartbeat({ workerId, slots, releases }: WorkerReport): Promise<WorkerJobs> {
    for (const release of releases) await this.leases.release(workerId, release);
    const held = await this.heldBy(workerId);
    await this.leases.renew(workerId, held);
    for (const [type, limit] of Object.entries(slots)) {
      const taker = { isAgent: true, engines: [type], labels: {} };
      let free = limit - held.filter(({ engine }) => engine === type).length;
      while (free > 0 && (await this.leases.claim(workerId, taker))) free -= 1;
    }
    return { jobs: await this.heldBy(workerId), leaseMs: this.settings.leaseMs };
  }

  private async heldBy(runnerId: string): Promise<(WorkerJob & { engine: string })[]> {
    const jobs = await acrossNamespaces(() => this.database.job.findMany({ where: { runnerId } }));
    return jobs.map(({ id, attempt, payload, ...job }) => ({
      ...job,
      jobId: id,
      number: attempt,
      payload: payload ?? undefined,
    }));
  }
}

import { acrossNamespaces } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import { GridSettings } from '../grid-settings.ts';
import { canTake, forRunners, needsOf } from '../queue/matching.ts';
import { RunnerRegistry } from '../runners/runner-registry.ts';

export const poolDemandSchema = z
  .object({
    name: z.string(),
    queued: z.int().describe('Jobs that could start now. Of those that share a lock, one counts.'),
    running: z.int(),
    jobs: z.int().describe('Their sum, which is what to scale on.'),
  })
  .meta({ id: 'PoolDemand' });
export type PoolDemand = z.infer<typeof poolDemandSchema>;

/** How much work there is for each declared pool, in every namespace. A job counts for one pool. */
@Injectable()
export class Demand {
  constructor(
    private readonly database: Database,
    private readonly registry: RunnerRegistry,
    private readonly settings: GridSettings,
  ) {}

  async ofPools(): Promise<PoolDemand[]> {
    // The most general pool first, so that ordinary jobs don't wake a special one.
    const pools = this.settings.pools
      .map((pool) => ({ ...pool, queued: 0, running: 0 }))
      .toSorted((a, b) => Object.keys(a.labels).length - Object.keys(b.labels).length);
    const [groups, runners, turns] = await Promise.all([
      acrossNamespaces(() =>
        this.database.job.groupBy({
          by: ['namespace', 'kind', 'engine', 'labels', 'needsSecrets', 'lock', 'runnerId'],
          where: forRunners,
          _count: true,
        }),
      ),
      this.registry.online(),
      acrossNamespaces(() => this.database.turn.findMany()),
    ]);
    const poolOfRunner = new Map(
      runners.map(({ id, shared, labels }) => [
        id,
        shared ? pools.find(({ name }) => name === labels.pool) : undefined,
      ]),
    );
    const locks = new Set(
      groups
        .filter(({ runnerId }) => runnerId !== null)
        .map(({ namespace, lock }) => `${namespace}/${lock}`),
    );

    // No runner is started for a job that a quota would hold back.
    const room = new Map(
      turns.flatMap(({ namespace, parallelRuns, liveSessions }) => [
        [`${namespace}/run`, parallelRuns ?? Infinity],
        [`${namespace}/session`, liveSessions ?? Infinity],
      ]),
    );
    const admit = (
      { namespace, kind }: { namespace: string; kind: string },
      wanted: number,
    ): number => {
      const left = room.get(`${namespace}/${kind}`) ?? Infinity;
      room.set(`${namespace}/${kind}`, Math.max(0, left - wanted));
      return Math.min(left, wanted);
    };
    for (const { _count: count, ...job } of groups) if (job.runnerId !== null) admit(job, count);

    for (const { _count: count, runnerId, lock, ...job } of groups) {
      const pool =
        runnerId === null
          ? pools.find((declared) => canTake(declared, needsOf(job)))
          : poolOfRunner.get(runnerId);
      if (!pool) continue;
      if (runnerId !== null) pool.running += count;
      else if (lock === null) pool.queued += admit(job, count);
      else if (!locks.has(`${job.namespace}/${lock}`)) pool.queued += admit(job, 1);
      locks.add(`${job.namespace}/${lock}`);
    }
    return pools.map(({ name, queued, running }) => ({
      name,
      queued,
      running,
      jobs: queued + running,
    }));
  }
}

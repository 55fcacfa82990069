import { acrossNamespaces, Metrics } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import { Demand } from '../pools/demand.ts';
import { RunnerRegistry } from '../runners/runner-registry.ts';
import { forRunners } from './matching.ts';

/** These come from the database, so every replica gives the same values. */
@Injectable()
export class GridGauges {
  constructor(metrics: Metrics, database: Database, registry: RunnerRegistry, demand: Demand) {
    const queued = { ...forRunners, runnerId: null };
    metrics.gauge('jobs', 'Jobs on the grid', ['state'], async () => {
      const { _all: all, runnerId: running } = await acrossNamespaces(() =>
        database.job.count({ where: forRunners, select: { _all: true, runnerId: true } }),
      );
      return [
        [{ state: 'queued' }, all - running],
        [{ state: 'running' }, running],
      ];
    });
    metrics.gauge(
      'oldest_queued_job_seconds',
      'How long the oldest queued job has waited',
      [],
      async () => {
        const { _min: first } = await acrossNamespaces(() =>
          database.job.aggregate({ where: queued, _min: { createdAt: true } }),
        );
        return [[{}, first.createdAt ? (Date.now() - first.createdAt.getTime()) / 1000 : 0]];
      },
    );
    metrics.gauge('pool_jobs', "A pool's queued and running jobs", ['pool'], async () =>
      (await demand.ofPools()).map(({ name, jobs }) => [{ pool: name }, jobs]),
    );
    metrics.gauge('runners', 'Runners that are online', [], async () => [
      [{}, (await registry.online()).length],
    ]);
    metrics.gauge('runner_slots', 'Slots of the runners that take jobs', [], async () => [
      [
        {},
        (await registry.online()).reduce(
          (sum, { state, slots }) => sum + (state === 'online' ? slots : 0),
          0,
        ),
      ],
    ]);
  }
}

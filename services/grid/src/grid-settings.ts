import { type ServiceSettings, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';

export type Pool = ServiceSettings['MATINEE_POOLS'][number];

@Injectable()
export class GridSettings {
  readonly leaseMs: number;
  /** How long a job waits while nothing matches it. */
  readonly noRunnerMs: number;
  /** Runners that are started on demand, and so count as a match while none is online. */
  readonly pools: Pool[];

  constructor(settings: Settings) {
    const values = settings.pick(
      'MATINEE_LEASE_SECONDS',
      'MATINEE_NO_RUNNER_SECONDS',
      'MATINEE_POOLS',
    );
    this.leaseMs = Math.round(values.MATINEE_LEASE_SECONDS * 1000);
    this.noRunnerMs = values.MATINEE_NO_RUNNER_SECONDS * 1000;
    // A pool's runners carry its name as a label, so a run can ask for the pool by it.
    this.pools = values.MATINEE_POOLS.map((pool) => ({
      ...pool,
      labels: { ...pool.labels, pool: pool.name },
    }));
  }
}

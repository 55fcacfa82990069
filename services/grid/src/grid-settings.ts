import { secondsSetting, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';

const poolSchema = z.object({
  name: z.string(),
  engines: z.array(z.string()),
  labels: z.record(z.string(), z.string()).default({}),
});
export type Pool = z.infer<typeof poolSchema>;

const gridSettings = z.object({
  MATINEE_LEASE_SECONDS: secondsSetting.default(30),
  MATINEE_NO_RUNNER_SECONDS: secondsSetting.default(300),
  MATINEE_POOLS: z
    .string()
    .transform((json): unknown => JSON.parse(json))
    .pipe(z.array(poolSchema))
    .default([]),
});

@Injectable()
export class GridSettings {
  readonly leaseMs: number;
  /** How long a job waits while nothing matches it. */
  readonly noRunnerMs: number;
  /** Runners that are started on demand, and so count as a match while none is online. */
  readonly pools: Pool[];

  constructor(settings: Settings) {
    const values = settings.read(gridSettings);
    this.leaseMs = Math.round(values.MATINEE_LEASE_SECONDS * 1000);
    this.noRunnerMs = values.MATINEE_NO_RUNNER_SECONDS * 1000;
    // A pool's runners carry its name as a label, so a run can ask for the pool by it.
    this.pools = values.MATINEE_POOLS.map((pool) => ({
      ...pool,
      labels: { ...pool.labels, pool: pool.name },
    }));
  }
}

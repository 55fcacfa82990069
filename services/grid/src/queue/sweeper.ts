import { Lifecycle } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { GridSettings } from '../grid-settings.ts';
import { Roster } from '../runners/roster.ts';
import { Leases } from './leases.ts';
import { Waiting } from './waiting.ts';

/** The safety net: takes back the jobs of lost runners, and ends those that nothing can take. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap {
  private healthySince?: number;
  private lastSweepAt = 0;

  constructor(
    private readonly leases: Leases,
    private readonly waiting: Waiting,
    private readonly roster: Roster,
    private readonly settings: GridSettings,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every(this.settings.leaseMs / 15, 'sweep the queue', () =>
      this.sweep().catch((error: unknown) => {
        this.healthySince = undefined;
        throw error;
      }),
    );
  }

  private async sweep(): Promise<void> {
    const { leaseMs } = this.settings;
    // Read before the check below, so that a stall later in this sweep ends no lease.
    const databaseNow = await this.leases.now();
    // While we were away, runners couldn't renew. They get one whole lease to come back.
    const now = performance.now();
    if (this.healthySince === undefined || now - this.lastSweepAt > leaseMs / 2)
      this.healthySince = now;
    this.lastSweepAt = now;
    const healthyMs = now - this.healthySince;
    await this.waiting.endUnmatched(healthyMs);
    if (healthyMs < leaseMs) return;
    await this.leases.expire(databaseNow);
    await this.roster.forgetSilent();
  }
}

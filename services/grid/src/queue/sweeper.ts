import { Lifecycle, Uptime } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { GridSettings } from '../grid-settings.ts';
import { RunnerRegistry } from '../runners/runner-registry.ts';
import { Leases } from './leases.ts';
import { WaitingJobs } from './waiting-jobs.ts';

/** The safety net: takes back the jobs of lost runners, and ends those that nothing can take. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap {
  constructor(
    private readonly leases: Leases,
    private readonly waiting: WaitingJobs,
    private readonly registry: RunnerRegistry,
    private readonly settings: GridSettings,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    const { leaseMs } = this.settings;
    const uptime = new Uptime(leaseMs / 2);
    this.lifecycle.every(leaseMs / 15, 'sweep the queue', () => uptime.watch(this.sweep(uptime)));
  }

  private async sweep(uptime: Uptime): Promise<void> {
    // Read first, so that a stall later in this sweep ends no lease.
    const databaseNow = await this.leases.now();
    const healthyMs = uptime.measure();
    await this.waiting.endUnmatched(healthyMs);
    // While we were away, runners couldn't renew. They get one whole lease to come back.
    if (healthyMs < this.settings.leaseMs) return;
    await this.leases.expire(databaseNow);
    await this.registry.forgetSilent();
  }
}

import {
  acrossNamespaces,
  inNamespace,
  Lifecycle,
  Settings,
  sweepMsOf,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import { ExistingTests } from './existing-tests.ts';
import { Statuses } from './statuses.ts';

/** Forgets old history and the baselines of deleted tests. */
@Injectable()
export class Sweeper implements OnApplicationBootstrap {
  private readonly everyMs: number;
  private readonly keptMs: number;

  constructor(
    settings: Settings,
    private readonly lifecycle: Lifecycle,
    private readonly database: Database,
    private readonly statuses: Statuses,
    private readonly tests: ExistingTests,
  ) {
    this.everyMs = sweepMsOf(settings);
    this.keptMs = settings.get('MATINEE_BASELINE_HISTORY_DAYS') * 24 * 60 * 60_000;
  }

  onApplicationBootstrap(): void {
    this.lifecycle.every(this.everyMs, 'sweep baselines', async () => {
      const all = await acrossNamespaces(() => this.database.baseline.groupBy({ by: 'namespace' }));
      for (const { namespace } of all) await inNamespace(namespace, () => this.forgetOld());
    });
  }

  private async forgetOld(): Promise<void> {
    const known = await this.database.baseline.groupBy({ by: 'uiTestId' });
    const open = new Set((await this.tests.open(known)).map(({ uiTestId }) => uiTestId));
    const closed = known.map(({ uiTestId }) => uiTestId).filter((id) => !open.has(id));
    const old = { lte: new Date(Date.now() - this.keptMs) };
    await this.statuses.change(async ({ baseline }) => {
      await baseline.updateMany({
        where: { uiTestId: { notIn: closed }, closedAt: { not: null } },
        data: { closedAt: null },
      });
      await baseline.updateMany({
        where: { uiTestId: { in: closed }, closedAt: null },
        data: { closedAt: new Date() },
      });
      await baseline.deleteMany({ where: { OR: [{ closedAt: old }, { endedAt: old }] } });
    });
  }
}

import { acrossNamespaces } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Runner } from '../generated/client.ts';
import { GridSettings } from '../grid-settings.ts';
import type { Taker } from '../queue/matching.ts';

export type OnlineRunner = Omit<Runner, 'labels'> & Pick<Taker, 'labels'>;

export function takerOf({
  shared,
  namespace,
  engines,
  labels,
  isPrivate,
}: Omit<OnlineRunner, 'seenAt'>): Taker {
  return { namespace: shared ? undefined : namespace, engines, labels, isPrivate };
}

/** The runners that are attached to any replica. Shared ones belong to no single namespace. */
@Injectable()
export class Roster {
  constructor(
    private readonly database: Database,
    private readonly settings: GridSettings,
  ) {}

  /** Every runner, or those that serve one namespace. */
  async online(namespace?: string): Promise<OnlineRunner[]> {
    const where = {
      seenAt: { gt: this.silentBefore() },
      OR: namespace === undefined ? undefined : [{ shared: true }, { namespace }],
    };
    return (await acrossNamespaces(() =>
      this.database.runner.findMany({ where, orderBy: [{ name: 'asc' }, { id: 'asc' }] }),
    )) as OnlineRunner[];
  }

  async note(runner: Omit<OnlineRunner, 'seenAt'>): Promise<void> {
    const row = { ...runner, seenAt: new Date() };
    await acrossNamespaces(() =>
      this.database.runner.upsert({ where: { id: runner.id }, create: row, update: row }),
    );
  }

  async remove(id: string, streamId: string): Promise<void> {
    await acrossNamespaces(() => this.database.runner.deleteMany({ where: { id, streamId } }));
  }

  async forgetSilent(): Promise<void> {
    await acrossNamespaces(() =>
      this.database.runner.deleteMany({ where: { seenAt: { lt: this.silentBefore() } } }),
    );
  }

  /** How many jobs each runner holds at this moment. */
  async busySlots(): Promise<Map<string | null, number>> {
    const held = await acrossNamespaces(() =>
      this.database.job.groupBy({
        by: ['runnerId'],
        where: { runnerId: { not: null } },
        _count: true,
      }),
    );
    return new Map(held.map(({ runnerId, _count: count }) => [runnerId, count]));
  }

  private silentBefore(): Date {
    return new Date(Date.now() - this.settings.leaseMs);
  }
}

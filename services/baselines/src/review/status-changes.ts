import { conflict, currentIdentity } from '@matinee/service-kit';
import { jsonCodec } from '@matinee/steps';
import { z } from 'zod';
import { type Baseline, type Prisma, Status } from '../generated/client.ts';
import { slotOf, type Transaction, withStatus } from '../store/statuses.ts';

/** One baseline's change of status, with what it was before. */
const statusChangeSchema = z.object({
  id: z.string(),
  from: z.enum(Status),
  to: z.enum(Status),
  decidedBy: z.string().nullable(),
  decidedAt: z.string().nullable(),
});
type StatusChange = z.infer<typeof statusChangeSchema>;
export const statusChangesCodec = jsonCodec('decision', z.array(statusChangeSchema));

/** Changes statuses, and remembers how, so that a decision can be undone. */
export class StatusChanges {
  readonly made: StatusChange[] = [];

  constructor(readonly transaction: Transaction) {}

  async set(baseline: Baseline, to: Status): Promise<void> {
    const { id, status: from, decidedBy, decidedAt } = baseline;
    if (from === to) return;
    const signature =
      to === 'superseded' ? {} : { decidedBy: currentIdentity().name, decidedAt: new Date() };
    await this.transaction.baseline.update({
      where: { id },
      data: { ...withStatus(to), ...signature },
    });
    this.made.push({ id, from, to, decidedBy, decidedAt: decidedAt?.toISOString() ?? null });
  }

  async supersede(where: Prisma.BaselineWhereInput): Promise<void> {
    for (const baseline of await this.transaction.baseline.findMany({ where }))
      await this.set(baseline, 'superseded');
  }

  /** A pending change of the same screen goes too: it was found against the baseline that is replaced. */
  async activate(baseline: Baseline): Promise<void> {
    if (baseline.status === 'active') return;
    await this.supersede({
      ...slotOf(baseline),
      status: { in: ['active', 'pending'] },
      NOT: { id: baseline.id },
    });
    await this.set(baseline, 'active');
  }
}

export async function undoChanges({ baseline }: Transaction, moves: StatusChange[]): Promise<void> {
  for (const { id, from, to, decidedBy, decidedAt } of moves.toReversed()) {
    const row = await baseline.findFirst({ where: { id } });
    const isCurrent = from === 'active' || from === 'pending';
    const rival =
      row && isCurrent && (await baseline.findFirst({ where: { ...slotOf(row), status: from } }));
    if (row?.status !== to || (rival && from === 'active'))
      throw conflict(
        'changed_meanwhile',
        `${row ? `"${row.title}" has been decided on again` : 'One of its baselines has been deleted'} since then. Nothing was undone.`,
      );
    // A later run's change keeps its place in the review.
    const status = rival ? 'superseded' : from;
    await baseline.update({ where: { id }, data: { ...withStatus(status), decidedBy, decidedAt } });
  }
}

import { counted } from '@matinee/basics';
import { conflict, currentIdentity, invalid, notFound } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import type { Baseline, Decision } from '../generated/client.ts';
import { defaultBranch } from '../store/branches.ts';
import { conditions, Statuses, type Slot, withStatus } from '../store/statuses.ts';
import type { DecisionView } from './schemas.ts';
import { StatusChanges, statusChangesCodec, undoChanges } from './status-changes.ts';

type Mockup = Slot & Pick<Baseline, 'testName' | 'hash' | 'width' | 'height' | 'threshold'>;

function summaryOf([first, ...others]: Baseline[]): string {
  const more = others.length > 0 ? ` and ${others.length} more` : '';
  const branch = first?.branch ? `, on ${first.branch}` : '';
  return `"${first?.title}" of "${first?.testName}"${more}${branch}`;
}

/** A mockup takes the place of every baseline that it is for. */
function makeRoomFor(mockup: Slot, moves: StatusChanges): Promise<void> {
  const { uiTestId, branch, stepKey } = mockup;
  return moves.supersede({
    uiTestId,
    branch,
    OR: [{ stepKey }, { title: stepKey }],
    status: { in: ['active', 'pending'] },
    ...Object.fromEntries(conditions.map((name) => [name, mockup[name] || undefined])),
  });
}

async function activate(baseline: Baseline, moves: StatusChanges): Promise<void> {
  if (baseline.source === 'mockup' && baseline.status !== 'active')
    await makeRoomFor(baseline, moves);
  await moves.activate(baseline);
}

/** What people decide about baselines. Each decision is recorded with who made it, and can be undone. */
@Injectable()
export class Decisions {
  constructor(private readonly statuses: Statuses) {}

  /** All of them, or none. */
  review(action: 'approve' | 'reject', ids: string[]): Promise<Decision | undefined> {
    return this.decide(action, async (moves) => {
      const reviewed: Baseline[] = [];
      for (const id of new Set(ids)) {
        const baseline = await moves.transaction.baseline.findFirst({ where: { id } });
        if (!baseline) throw notFound(`baseline "${id}"`);
        if (action === 'reject' && baseline.status === 'active')
          throw conflict(
            'is_active',
            `"${baseline.title}" is the active baseline. Delete it, or approve another.`,
          );
        await (action === 'approve' ? activate(baseline, moves) : moves.set(baseline, 'rejected'));
        reviewed.push(baseline);
      }
      return summaryOf(reviewed);
    });
  }

  /** Makes a branch's approved baselines the default branch's. The branch then follows that again. */
  promote(branch: string): Promise<Decision | undefined> {
    if (branch === defaultBranch) throw invalid('branch: the default branch has nowhere to go');
    return this.decide('promote', async (moves) => {
      const { baseline } = moves.transaction;
      // Mockups first, as the captures that were accepted over them have to stay.
      const approved = await baseline.findMany({
        where: { branch, status: 'active' },
        orderBy: [{ source: 'desc' }, { id: 'asc' }],
      });
      for (const original of approved) {
        const data = { ...original, id: undefined, branch: defaultBranch };
        await activate(
          await baseline.create({ data: { ...data, ...withStatus('superseded') } }),
          moves,
        );
        await moves.set(original, 'superseded');
      }
      return `${counted(approved.length, 'baseline')} of ${branch}`;
    });
  }

  async adoptMockup(mockup: Mockup): Promise<string> {
    let id = '';
    await this.decide('upload', async (moves) => {
      const { baseline } = moves.transaction;
      const { uiTestId, stepKey } = mockup;
      const known = await baseline.findFirst({ where: { uiTestId, stepKey } });
      const title = known?.title ?? stepKey;
      const row = await baseline.create({
        data: { ...mockup, title, source: 'mockup', ...withStatus('superseded') },
      });
      await activate(row, moves);
      ({ id } = row);
      return `a mockup for ${summaryOf([row])}`;
    });
    return id;
  }

  undo(id: string): Promise<Decision> {
    return this.statuses.change(async (transaction) => {
      const decision = await transaction.decision.findFirst({ where: { id } });
      if (!decision) throw notFound(`decision "${id}"`);
      if (decision.undoneBy !== null)
        throw conflict('already_undone', `${decision.undoneBy} has already undone this`);
      await undoChanges(transaction, statusChangesCodec.decode(decision.moves));
      const data = { undoneBy: currentIdentity().name };
      return transaction.decision.update({ where: { id }, data });
    });
  }

  /** `work` says what it decided on. Gives nothing if that changed nothing. */
  private decide(
    action: DecisionView['action'],
    work: (moves: StatusChanges) => Promise<string>,
  ): Promise<Decision | undefined> {
    return this.statuses.change(async (transaction) => {
      const moves = new StatusChanges(transaction);
      const summary = await work(moves);
      if (moves.made.length === 0) return undefined;
      const { name: decidedBy } = currentIdentity();
      return transaction.decision.create({
        data: { action, summary, moves: JSON.stringify(moves.made), decidedBy },
      });
    });
  }
}

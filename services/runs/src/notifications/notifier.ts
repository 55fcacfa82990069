import type { RunStatus } from '@matinee/results';
import { currentIdentity, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { isSuite } from '../documents/suite.ts';
import type { Occasion, PlanRun, Prisma, Run } from '../generated/client.ts';
import type { Change, Message } from './message.ts';

export const maxListedFailures = 20;

const reportOf = (taskId: string): string => `runs/uitest/${taskId}/report`;

interface Ending {
  planRun: PlanRun;
  runs: Run[];
  status: RunStatus;
  failures: Run[];
  /** By run. */
  causes: Map<string, string>;
  change?: Change;
}

/** Decides who hears of a plan's run, and what. */
@Injectable()
export class Notifier {
  private readonly studio?: string;

  constructor(settings: Settings) {
    this.studio = settings.get('MATINEE_PUBLIC_URL');
  }

  async queue(transaction: Prisma.TransactionClient, ending: Ending): Promise<void> {
    const { planRun, change } = ending;
    const occasions: Occasion[] = ['always'];
    if (change) occasions.push('change');
    if (change || planRun.outcome === 'failing') occasions.push('failure');
    const channels = await transaction.channel.findMany({
      where: {
        enabled: true,
        when: { in: occasions },
        OR: [{ planIds: { isEmpty: true } }, { planIds: { has: planRun.planId } }],
      },
      select: { id: true },
    });
    const message = JSON.stringify(this.messageOf(ending));
    await transaction.delivery.createMany({
      data: channels.map(({ id }) => ({ channelId: id, message, dueAt: new Date() })),
    });
  }

  /** Has the fields of a real message, so that a receiver can be tried with it. */
  sample(): Message {
    return {
      event: 'test',
      namespace: currentIdentity().namespace,
      change: null,
      plan: { id: 'sample', name: 'Sample' },
      run: {
        id: 'sample',
        status: 'passed',
        blocks: false,
        counts: {},
        trigger: 'request',
        finishedAt: new Date().toISOString(),
      },
      failures: [],
      failureCount: 0,
    };
  }

  private messageOf({ planRun, runs, status, failures, causes, change }: Ending): Message {
    const { id, planId, name, namespace, trigger, batchId } = planRun;
    const counts: Message['run']['counts'] = {};
    for (const run of runs) counts[run.status] = (counts[run.status] ?? 0) + 1;
    return {
      event: isSuite(planRun) ? 'suite.finished' : 'plan.finished',
      namespace,
      change: change ?? null,
      plan: { id: planId, name },
      run: {
        id,
        url: this.linkTo(batchId ? reportOf(batchId) : `plans/${planId}`),
        status,
        blocks: planRun.outcome !== 'passing',
        counts,
        trigger,
        branch: planRun.branch ?? undefined,
        commit: planRun.commit ?? undefined,
        error: planRun.error ?? undefined,
        finishedAt: (planRun.finishedAt ?? new Date()).toISOString(),
      },
      failures: failures.slice(0, maxListedFailures).map((run) => ({
        name: run.name,
        status: run.status,
        engine: run.engine,
        environment: run.environment ?? undefined,
        viewport: run.viewport ?? undefined,
        device: run.device ?? undefined,
        row: run.row ?? undefined,
        error: run.error ?? undefined,
        cause: causes.get(run.id),
        url: this.linkTo(reportOf(run.id)),
      })),
      failureCount: failures.length,
    };
  }

  private linkTo(page: string): string | undefined {
    return (
      this.studio &&
      new URL(`/ui/${page}?namespace=${currentIdentity().namespace}`, this.studio).href
    );
  }
}

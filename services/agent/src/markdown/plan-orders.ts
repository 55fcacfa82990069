import type { Events } from '@matinee/contracts';
import type { Job } from '@matinee/replay';
import { actAs, currentIdentity, DurableEvents, Refusal } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Workers } from '../conversations/workers.ts';
import { Database } from '../database.ts';
import { Peers } from '../peers.ts';
import { Documents } from './documents.ts';
import { MarkdownRuns } from './markdown-runs.ts';
import { attemptOf } from './plan-results.ts';
import type { RunRequest } from './schemas.ts';

type Order = Events['markdown-ordered'];

/** Takes the tries of plans that are Markdown tests. An order can come twice. */
@Injectable()
export class PlanOrders implements OnApplicationBootstrap {
  constructor(
    private readonly events: DurableEvents,
    private readonly database: Database,
    private readonly documents: Documents,
    private readonly runs: MarkdownRuns,
    private readonly workers: Workers,
    private readonly peers: Peers,
  ) {}

  onApplicationBootstrap(): void {
    this.events.consume('markdown-ordered', (order) =>
      actAs({ ...currentIdentity(), name: 'A plan', role: 'editor' }, () => this.take(order)),
    );
  }

  private async take(order: Order): Promise<void> {
    const { tryId } = order;
    const known = await this.database.conversation.findFirst({ where: { tryId } });
    if (known) return order.cancel ? this.workers.cancel(known.id) : undefined;
    const as = attemptOf(tryId);
    try {
      const { job } = await this.peers.call<{ job?: Job }>(
        'runs',
        'POST /attempts/run/start',
        {},
        { as },
      );
      if (job) await this.runs.submit(await this.requestFor(job, order), tryId);
    } catch (error) {
      if (!(error instanceof Refusal) || error.status >= 500) throw error;
      await this.peers.call('runs', 'POST /attempts/run/fault', { error: error.message }, { as });
    }
  }

  private async requestFor(job: Job, { path, labels }: Order): Promise<RunRequest> {
    const { baseUrl, viewport, emulation, vars, http, networkRules } = job.test;
    const paths = [path];
    // Before the sign-in is copied, as a refusal would leave that behind.
    await this.documents.filesFor({ paths });
    const state = job.storageStates[job.storageStateId ?? ''];
    const signIn =
      state &&
      (await this.peers.call<{ id: string }>('sessions', 'POST /ui-storage-states', {
        name: "Held by a plan's Markdown run",
        state,
      }));
    return {
      paths,
      engine: job.engine as RunRequest['engine'],
      labels,
      baseUrl,
      viewport,
      emulation,
      envVars: vars,
      http,
      networkRules,
      storageStateId: signIn?.id,
      heal: job.healing?.heal,
      recordVideo: job.evidence.video,
      failOnWarnings: job.failOnWarnings,
    };
  }
}

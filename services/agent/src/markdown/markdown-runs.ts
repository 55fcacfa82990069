import { batchStatus } from '@matinee/results';
import { acrossNamespaces, currentIdentity, Lifecycle, Refusal } from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import type { Transcript } from '../conversations/transcript.ts';
import { actFor, Cancelled, type Ending, Workers } from '../conversations/workers.ts';
import { Database } from '../database.ts';
import type { Conversation } from '../generated/client.ts';
import { Peers } from '../peers.ts';
import { Documents, type RunFiles } from './documents.ts';
import { inWorker } from './in-worker.ts';
import { PhaseRunner, type StoredPhase } from './phase-runner.ts';
import { attemptOf, resultOf } from './plan-results.ts';
import { folderOf, kindOf } from './markdown-file.ts';
import type { RunRequest } from './schemas.ts';

interface StoredRequest extends RunFiles {
  request: RunRequest;
}

function nameOf({ order }: RunFiles): string {
  const [first, ...others] = order.filter(({ path }) => kindOf(path) === 'test');
  return `${first?.path}${others.length > 0 ? ` and ${others.length} more` : ''}`;
}

/** Others wait in the queue, for this replica or another. */
const maxAtOnce = 8;

/** Queues runs of Markdown tests, and takes each through its phases. */
@Injectable()
export class MarkdownRuns implements OnApplicationBootstrap {
  private wake: () => void = () => undefined;
  private running = 0;

  constructor(
    private readonly database: Database,
    private readonly documents: Documents,
    private readonly workers: Workers,
    private readonly phaseRunner: PhaseRunner,
    private readonly peers: Peers,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.wake = this.lifecycle.every(2000, 'start Markdown runs', async () => {
      await this.startQueued();
      await this.tidyEnded();
    });
  }

  async submit(given: RunRequest, tryId?: string): Promise<Conversation> {
    const files = await this.documents.filesFor(given);
    const request = { ...given, documents: undefined };
    const phases = files.order.map(({ path }) => ({ path, kind: kindOf(path), status: 'queued' }));
    const row = await this.database.conversation.create({
      data: {
        kind: 'markdown',
        name: nameOf(files),
        status: 'queued',
        request: JSON.stringify({ ...files, request } satisfies StoredRequest),
        phases: JSON.stringify(phases),
        tryId,
        needsTidying: true,
        createdBy: currentIdentity().name,
      },
    });
    this.wake();
    return row;
  }

  private async startQueued(): Promise<void> {
    const { conversation } = this.database;
    const queued = await acrossNamespaces(() =>
      conversation.findMany({
        where: { status: 'queued', ...(this.running >= maxAtOnce && { cancelRequested: true }) },
        select: { id: true },
        orderBy: { id: 'asc' },
        take: Math.max(1, maxAtOnce - this.running),
      }),
    );
    for (const { id } of queued) {
      const [row] = await acrossNamespaces(() =>
        conversation.updateManyAndReturn({
          where: { id, status: 'queued' },
          data: { status: 'running', seenAt: new Date() },
        }),
      );
      if (!row) continue;
      this.running += 1;
      const work = this.workers
        .carryOut(row, (transcript, signal) => this.perform(row, transcript, signal))
        .finally(() => {
          this.running -= 1;
          this.wake();
        });
      this.lifecycle.background('carry out a Markdown run', work);
    }
  }

  private async perform(
    row: Conversation,
    transcript: Transcript,
    stop: AbortSignal,
  ): Promise<Ending> {
    const { order, rules, request } = JSON.parse(row.request) as StoredRequest;
    const phases = JSON.parse(row.phases) as StoredPhase[];
    const show = (): Promise<void> => transcript.change({ phases: JSON.stringify(phases) });

    for (const [index, source] of order.entries()) {
      const phase = phases[index] as StoredPhase;
      const folder = folderOf(phase.path);
      const earlier = phases.slice(0, index);
      const setups = earlier.filter(
        ({ kind, path }) => kind === 'setup' && folder.startsWith(folderOf(path)),
      );
      // A teardown clears up after whatever has begun in its folder, even if that failed or was stopped.
      const isOwed =
        phase.kind === 'teardown' &&
        earlier.some(({ path, durationMs }) => path.startsWith(folder) && durationMs !== undefined);
      const signal =
        isOwed && stop.reason instanceof Cancelled ? new AbortController().signal : stop;
      const unmet = setups.find(({ status }) => status !== 'passed');
      transcript.phase = index;
      if (signal.aborted) Object.assign(phase, this.workers.endingFor(signal.reason));
      else if (unmet && !isOwed) {
        phase.status = 'broken';
        phase.error = `${unmet.path} didn't pass, so this didn't run. ${unmet.error}`;
      } else {
        const began = performance.now();
        phase.status = 'running';
        await show();
        const storageStateId =
          setups.findLast(({ signInId }) => signInId)?.signInId ?? request.storageStateId;
        const ending = await inWorker('parseFile', source, rules)
          .then((file) =>
            this.phaseRunner.run({
              file,
              phase,
              request: { ...request, storageStateId },
              transcript,
              signal,
            }),
          )
          .then(
            (error) => ({ status: error === undefined ? 'passed' : 'failed', error }),
            (error: unknown) => this.workers.endingFor(error),
          );
        Object.assign(phase, ending, { durationMs: Math.round(performance.now() - began) });
      }
      await show();
    }
    const status = batchStatus(phases.map((phase) => phase.status));
    const first = phases.find((phase) => phase.status !== 'passed');
    return { status, error: first && `${first.path}: ${first.error}` };
  }

  /** Apart from the run itself, so that it also happens after a crash. */
  private async tidyEnded(): Promise<void> {
    const ended = await acrossNamespaces(() =>
      this.database.conversation.findMany({
        where: { needsTidying: true, finishedAt: { not: null } },
        take: 20,
      }),
    );
    for (const row of ended) await actFor(row, () => this.tidy(row));
  }

  private async tidy(row: Conversation): Promise<void> {
    const { id, tryId } = row;
    const { request } = JSON.parse(row.request) as StoredRequest;
    const phases = JSON.parse(row.phases) as StoredPhase[];
    if (tryId) {
      const result = resultOf(row, phases, request.engine);
      await this.peers.call(
        'runs',
        'POST /attempts/run/verdict',
        { result },
        { as: attemptOf(tryId) },
      );
    }
    const signIns = [...phases.map(({ signInId }) => signInId), tryId && request.storageStateId];
    for (const signIn of signIns.filter(Boolean))
      await this.peers
        .call('sessions', `DELETE /ui-storage-states/${signIn}`)
        .catch((error: unknown) => {
          if (!(error instanceof Refusal && error.status === 404)) throw error;
        });
    await this.database.conversation.updateMany({ where: { id }, data: { needsTidying: false } });
  }
}

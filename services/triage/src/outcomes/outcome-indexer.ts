import { daysAgo } from '@matinee/basics';
import type { FinishedRun } from '@matinee/contracts';
import { artifactNames } from '@matinee/results';
import {
  acrossNamespaces,
  asRefusal,
  DurableEvents,
  inNamespace,
  Lifecycle,
  Log,
  pause,
  RunsClient,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Prisma } from '../generated/client.ts';
import { Diagnoses } from './diagnoses.ts';

const atOnce = 200;
const gatherMs = 500;
const keptDays = 366;
/** PostgreSQL takes neither a NUL nor half of a character that was cut. */
const unstorable = /[\p{Cc}\p{Cs}]/gu;

/** Turns finished runs into outcomes. Doing one twice, or on two replicas, changes nothing. */
@Injectable()
export class OutcomeIndexer implements OnApplicationBootstrap {
  private wake: () => void = () => undefined;

  constructor(
    private readonly database: Database,
    private readonly runs: RunsClient,
    private readonly diagnoses: Diagnoses,
    private readonly events: DurableEvents,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.wake = this.lifecycle.every(5000, 'study finished runs', () => this.studyPending());
    this.events.consume('run-finished', ({ runId }) => this.expect([runId]));
    this.events.consume('batches-expired', async ({ batchIds }) => {
      await this.database.outcome.deleteMany({ where: { batchId: { in: batchIds } } });
    });
    this.events.consume('evidence-expired', async ({ runIds }) => {
      const data = { hasVideo: false, hasTrace: false };
      await this.database.outcome.updateMany({ where: { id: { in: runIds } }, data });
    });
    this.lifecycle.every(3_600_000, 'forget old outcomes', () => {
      const finishedAt = { lt: daysAgo(keptDays) };
      return acrossNamespaces(() => this.database.outcome.deleteMany({ where: { finishedAt } }));
    });
  }

  /** Someone who has just seen a verdict expects to find it here, though its event may be on its way. */
  async catchUp(): Promise<void> {
    try {
      await this.study((await this.runs.listFinished({ limit: 50 })).ids);
    } catch (error) {
      this.log.warn({ err: error }, 'Could not catch up with the newest runs');
    }
  }

  /** Forgets the namespace's outcomes, and queues its whole history. Gives the number of runs. */
  async rebuild(): Promise<number> {
    const pages: string[][] = [];
    for (
      let afterId: string | undefined = '';
      afterId !== undefined;
      afterId = pages.at(-1)?.at(-1)
    )
      pages.push((await this.runs.listFinished({ afterId, limit: 5000 })).ids);
    await this.database.$transaction([
      this.database.outcome.deleteMany(),
      ...pages.map((ids) => this.queue(ids)),
    ]);
    this.wake();
    return pages.flat().length;
  }

  private queue(ids: string[]): Prisma.PrismaPromise<unknown> {
    return this.database.pending.createMany({
      data: ids.map((id) => ({ id })),
      skipDuplicates: true,
    });
  }

  private async expect(ids: string[]): Promise<void> {
    await this.queue(ids);
    this.wake();
  }

  private async studyPending(): Promise<void> {
    const pending = await acrossNamespaces(() =>
      this.database.pending.findMany({ orderBy: { id: 'desc' }, take: atOnce }),
    );
    for (const namespace of new Set(pending.map((row) => row.namespace))) {
      const ids = pending.filter((row) => row.namespace === namespace).map(({ id }) => id);
      await inNamespace(namespace, async () => {
        await this.study(ids);
        await this.database.pending.deleteMany({ where: { id: { in: ids } } });
      });
    }
    if (pending.length === atOnce) this.wake();
    // On a busy grid, the next runs gather meanwhile and are read together.
    else if (pending.length > 0) await pause(gatherMs, this.lifecycle.stopping);
  }

  private async study(ids: string[]): Promise<void> {
    const known = await this.database.outcome.findMany({
      where: { id: { in: ids } },
      select: { id: true },
    });
    const unknown = ids.filter((id) => !known.some((outcome) => outcome.id === id));
    if (unknown.length === 0) return;
    const data: Prisma.OutcomeCreateManyInput[] = [];
    for (const run of (await this.runs.readFinished({ ids: unknown })).runs)
      data.push(await this.outcomeOf(run));
    await this.database.outcome.createMany({ data, skipDuplicates: true });
  }

  private async outcomeOf({ tries, ...run }: FinishedRun): Promise<Prisma.OutcomeCreateManyInput> {
    const counted = tries.filter(
      ({ status, isInfrastructure }) => status !== 'cancelled' && !isInfrastructure,
    );
    const failed = counted.findLast(({ status }) => status !== 'passed');
    const diagnosis =
      failed &&
      (await this.diagnoses
        .of({ runId: run.id, try: tries.indexOf(failed) + 1 })
        .catch((error: unknown) => {
          if (asRefusal(error)?.status === 503) throw error;
          // One run that can't be explained must not hold up all the others.
          this.log.warn({ err: error, runId: run.id }, 'Could not explain a failure');
        }));
    return {
      ...run,
      tries: counted.length,
      passed: counted.at(-1)?.status === 'passed',
      matchedBaselines: counted.at(-1)?.matchedBaselines,
      changedBaselines: counted.at(-1)?.changedBaselines,
      errorClass: failed && (diagnosis?.errorClass ?? 'Other'),
      signature: diagnosis?.signature,
      causeKind: diagnosis?.cause.kind,
      cause: diagnosis?.cause.headline.replaceAll(unstorable, ''),
      hasVideo: failed?.artifacts.includes(artifactNames.video) ?? false,
      hasTrace: failed?.artifacts.includes(artifactNames.trace) ?? false,
    };
  }
}

import { subjects } from '@matinee/contracts';
import {
  acrossNamespaces,
  actAs,
  asRefusal,
  Bus,
  internalError,
  Lifecycle,
  Log,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Conversation } from '../generated/client.ts';
import { ModelFault } from '../models/reply.ts';
import type { Summary } from './schemas.ts';
import { Transcript } from './transcript.ts';

export class Cancelled extends Error {}

export interface Ending {
  status: Summary['status'];
  error?: string;
}

export type Work = (transcript: Transcript, signal: AbortSignal) => Promise<Ending>;

const heartbeatMs = 5000;
const goneMs = 60_000;
const stopped = 'The agent service stopped before this was done';

/** Work that nobody waits for goes on as an editor, under the name of whoever asked for it. */
export function actFor<Value>(
  { namespace, createdBy }: Conversation,
  work: () => Promise<Value>,
): Promise<Value> {
  return actAs({ name: createdBy, namespace, role: 'editor' }, async () => await work());
}

/** The conversations that this replica works on. One whose replica is gone ends, and never as a pass. */
@Injectable()
export class Workers implements OnApplicationBootstrap {
  private readonly held = new Map<string, AbortController>();

  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.stopping.addEventListener('abort', () => {
      for (const stop of this.held.values()) stop.abort(new ModelFault(stopped));
    });
    this.lifecycle.every(heartbeatMs, 'look after conversations', () =>
      acrossNamespaces(() => this.beat()),
    );
  }

  /** Takes a conversation that is already marked as running. */
  carryOut(row: Conversation, work: Work): Promise<void> {
    const { id, kind } = row;
    const stop = new AbortController();
    if (row.cancelRequested) stop.abort(new Cancelled('It was stopped'));
    if (this.lifecycle.stopping.aborted) stop.abort(new ModelFault(stopped));
    this.held.set(id, stop);
    const unsubscribe = this.bus.subscribe(subjects.cancel(id), () =>
      stop.abort(new Cancelled('It was stopped')),
    );
    const transcript = new Transcript(id, this.database, this.bus);
    return actFor(row, async () => {
      try {
        const { status, error } = await work(transcript, stop.signal).catch((thrown: unknown) =>
          this.endingFor(thrown),
        );
        await transcript.change({
          status: kind === 'chat' ? 'waiting' : status,
          error: error?.replaceAll('\0', '') ?? null,
          finishedAt: new Date(),
        });
      } finally {
        unsubscribe();
        if (this.held.get(id) === stop) this.held.delete(id);
      }
    });
  }

  endingFor(error: unknown): { status: 'cancelled' | 'broken'; error: string } {
    if (error instanceof Cancelled) return { status: 'cancelled', error: error.message };
    const known = error instanceof ModelFault ? error : asRefusal(error);
    if (!known) this.log.error({ err: error }, 'A conversation failed');
    return { status: 'broken', error: (known ?? internalError).message };
  }

  async cancel(id: string): Promise<void> {
    await this.database.conversation.updateMany({
      where: { id, status: { in: ['queued', 'running'] } },
      data: { cancelRequested: true },
    });
    this.bus.publish(subjects.cancel(id));
  }

  private async beat(): Promise<void> {
    const { conversation } = this.database;
    const own = await conversation.updateManyAndReturn({
      where: { id: { in: [...this.held.keys()] }, status: 'running' },
      data: { seenAt: new Date() },
      select: { id: true, cancelRequested: true },
    });
    for (const { id, cancelRequested } of own)
      if (cancelRequested) this.held.get(id)?.abort(new Cancelled('It was stopped'));

    const lost = await conversation.findMany({
      where: { status: 'running', seenAt: { lt: new Date(Date.now() - goneMs) } },
    });
    for (const { id, kind, phases, seenAt } of lost)
      await conversation.updateMany({
        where: { id, status: 'running', seenAt },
        data: {
          status: kind === 'chat' ? 'waiting' : 'broken',
          error: stopped,
          phases: phases.replaceAll(/"status":"(queued|running)"/g, '"status":"broken"'),
          finishedAt: new Date(),
          revision: { increment: 1 },
        },
      });
  }
}

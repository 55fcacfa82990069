import { daysAgo } from '@matinee/basics';
import {
  acrossNamespaces,
  DurableEvents,
  GridClient,
  inNamespace,
  Lifecycle,
  Settings,
  sweepMsOf,
} from '@matinee/service-kit';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Commands } from '../commands/commands.ts';
import { Database } from '../database.ts';
import { Sessions } from '../store/sessions.ts';

const keptDays = 30;

/** The ways in which a live session ends: stopped, left idle, or given up by the grid. */
@Injectable()
export class SessionStopper implements OnApplicationBootstrap {
  private readonly idleSeconds: number;

  constructor(
    private readonly sessions: Sessions,
    private readonly commands: Commands,
    private readonly database: Database,
    private readonly grid: GridClient,
    private readonly events: DurableEvents,
    private readonly lifecycle: Lifecycle,
    private readonly settings: Settings,
  ) {
    this.idleSeconds = settings.get('MATINEE_SESSION_IDLE_SECONDS');
  }

  onApplicationBootstrap(): void {
    this.events.consume('session-abandoned', ({ jobId, reason }) =>
      this.sessions.markEnded(jobId, `${reason}.`),
    );
    this.lifecycle.every(Math.min(10_000, this.idleSeconds * 250), 'end idle sessions', () =>
      this.endIdle(),
    );
    // One with steps that no test has is someone's work, and stays.
    this.lifecycle.every(sweepMsOf(this.settings), 'forget ended sessions', () =>
      acrossNamespaces(() =>
        this.database.session.deleteMany({
          where: { status: 'ended', unsaved: false, activeAt: { lt: daysAgo(keptDays) } },
        }),
      ),
    );
  }

  /** If the grid can't be told, this fails and the session stays as it was. */
  async stop(id: string, reason = 'It was stopped.'): Promise<void> {
    await this.commands.flush(id);
    await this.grid.cancel({ ids: [id], endedIds: [] });
    await this.sessions.markEnded(id, reason);
  }

  private async endIdle(): Promise<void> {
    const where = {
      status: { not: 'ended' },
      activeAt: { lt: new Date(Date.now() - this.idleSeconds * 1000) },
    } as const;
    const idle = await acrossNamespaces(() =>
      this.database.session.findMany({ where, select: { id: true, namespace: true } }),
    );
    for (const { id, namespace } of idle)
      await inNamespace(namespace, () =>
        this.stop(id, 'It was idle for too long. Its recording is kept.'),
      );
  }
}

import { subjects } from '@matinee/contracts';
import { Bus, conflict, notFound } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Database } from '../database.ts';
import type { Session } from '../generated/client.ts';
import { type Recording, recordingOf } from '../recording/recording.ts';

const openWaitMs = 45_000;
const activityStepMs = 1000;

/** The state of live sessions: starting, open or ended, and what they have recorded. */
@Injectable()
export class Sessions {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  async get(id: string): Promise<Session> {
    const session = await this.database.session.findFirst({ where: { id } });
    if (!session) throw notFound(`live session "${id}"`);
    return session;
  }

  /** The session once it has opened or ended, or as it is after a while. */
  async settled(id: string): Promise<Session> {
    const session = await this.get(id);
    if (session.status !== 'starting') return session;
    return this.bus.waitFor(
      subjects.sessionChanged(id),
      openWaitMs,
      () => this.get(id),
      ({ status }) => status !== 'starting',
    );
  }

  /** Refuses a session that can't take a command, and counts the command as activity. */
  async use(id: string, { passive = false } = {}): Promise<Session> {
    const session = await this.settled(id);
    if (session.status === 'ended')
      throw conflict('session_ended', `This live session has ended. ${session.endReason}`);
    if (session.status === 'starting')
      throw conflict(
        'session_starting',
        'This live session is still waiting for a free slot on a runner',
      );
    if (!passive && Date.now() - session.activeAt.getTime() > activityStepMs) await this.touch(id);
    return session;
  }

  async touch(id: string): Promise<void> {
    await this.database.session.updateMany({ where: { id }, data: { activeAt: new Date() } });
  }

  async markOpen(id: string): Promise<void> {
    await this.database.session.updateMany({
      where: { id, status: 'starting' },
      data: { status: 'open', activeAt: new Date() },
    });
    this.bus.publish(subjects.sessionChanged(id));
  }

  /** The first reason stands. The recording stays. */
  async markEnded(id: string, endReason: string): Promise<void> {
    await this.database.session.updateMany({
      where: { id, status: { not: 'ended' } },
      data: { status: 'ended', endReason: endReason.replaceAll('\0', '') },
    });
    this.bus.publish(subjects.sessionChanged(id));
  }

  /**
   * Stores each change as it happens, so that a lost runner or browser loses none.
   * `savedRevision` says that a test now holds the recording as it was at that revision.
   */
  async changeRecording(
    id: string,
    edit: (recording: Recording) => void,
    savedRevision?: number,
  ): Promise<Session> {
    const changed = await this.database.$transaction(async (transaction) => {
      // Raising the revision locks the row, so the recorder and an editor take turns.
      const [session] = await transaction.session.updateManyAndReturn({
        where: { id },
        data: { revision: { increment: 1 }, activeAt: new Date() },
      });
      if (!session) throw notFound(`live session "${id}"`);
      const recording = recordingOf(session);
      edit(recording);
      const unsaved = recording.steps.length > 0 && savedRevision !== session.revision - 1;
      const draftSecrets = savedRevision === undefined ? undefined : [];
      return transaction.session.update({
        where: { id },
        data: { recording: JSON.stringify(recording), unsaved, draftSecrets },
      });
    });
    this.bus.publish(subjects.sessionChanged(id));
    return changed;
  }
}

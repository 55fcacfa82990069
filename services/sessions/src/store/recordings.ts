import { subjects } from '@matinee/contracts';
import { Bus, notFound } from '@matinee/service-kit';
import { anyList, jsonCodec, outlineOf } from '@matinee/steps';
import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Database } from '../database.ts';
import type { Session } from '../generated/client.ts';
import type { Recording } from '../recording/recording.ts';

const codec = jsonCodec(
  'recording',
  outlineOf<Recording>({ steps: anyList, settings: z.object({}) }),
);
export const recordingOf = (session: Session): Recording => codec.decode(session.recording);

/** Stores each change to a recording as it happens, so that a lost runner or browser loses none. */
@Injectable()
export class Recordings {
  constructor(
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** `savedRevision` says that a test now holds the recording as it was at that revision. */
  async change(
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

import { subjects } from '@matinee/contracts';
import type { Bus } from '@matinee/service-kit';
import pLimit from 'p-limit';
import { v7 as newId } from 'uuid';
import type { Database } from '../database.ts';
import type { Conversation, Prisma } from '../generated/client.ts';
import { type Entry, entryCodec } from './schemas.ts';

type Change = Prisma.ConversationUpdateManyMutationInput;

/** Writes one conversation, in the order of the calls, and wakes those who read it. */
export class Transcript {
  /** The phase that new entries belong to. */
  phase?: number;
  private readonly inTurn = pLimit(1);

  constructor(
    readonly conversation: Pick<Conversation, 'id' | 'jobId'>,
    private readonly database: Database,
    private readonly bus: Bus,
  ) {}

  /** With an `id`, it replaces the entry that has it. */
  put(
    given: Omit<Entry, 'id'> & { id?: string },
    picture?: Uint8Array<ArrayBuffer>,
  ): Promise<void> {
    const { id = newId(), tokens } = given;
    const document = entryCodec.encode({ ...given, id, phase: this.phase });
    const spent = tokens && {
      inputTokens: { increment: tokens.input },
      outputTokens: { increment: tokens.output },
    };
    return this.write({ ...spent }, ({ entry }, revision) =>
      entry.upsert({
        where: { id },
        create: { id, conversationId: this.conversation.id, revision, document, picture },
        update: { revision, document },
      }),
    );
  }

  note(text: string, failed?: boolean): Promise<void> {
    return this.put({ kind: 'note', text, failed });
  }

  change(change: Change): Promise<void> {
    return this.write(change);
  }

  private write(
    change: Change,
    alongside?: (transaction: Prisma.TransactionClient, revision: number) => Promise<unknown>,
  ): Promise<void> {
    const { id, jobId } = this.conversation;
    return this.inTurn(async () => {
      await this.database.$transaction(async (transaction) => {
        // One that was ended as lost stays so, whatever a slow replica still says.
        const [raised] = await transaction.conversation.updateManyAndReturn({
          where: { id, jobId, status: 'running' },
          data: { ...change, revision: { increment: 1 } },
          select: { revision: true },
        });
        if (!raised) throw new Error('This conversation has been ended');
        await alongside?.(transaction, raised.revision);
      });
      this.bus.publish(subjects.conversationChanged(id));
    });
  }
}

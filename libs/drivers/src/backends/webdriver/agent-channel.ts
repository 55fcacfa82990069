import type { AgentMessage, NumberedMessage } from '@matinee/probe';
import { RecentMap } from '@matinee/replay';
import { Listeners } from '../../base/listeners.ts';

const maxDocuments = 1000;
const maxEarly = 2000;

/** Puts what the agents of a run's documents say in order, and passes each message on once. */
export class AgentChannel {
  readonly messages = new Listeners<AgentMessage & { documentId: string }>();
  private readonly senders = new RecentMap<{ received: number; early: Map<number, AgentMessage> }>(
    maxDocuments,
  );

  receivedFrom(documentId = ''): number {
    return this.senders.get(documentId)?.received ?? 0;
  }

  /** A page can post anything here, and what is no message is dropped. */
  take(lines: string): void {
    for (const line of lines.split('\n').filter(Boolean)) {
      try {
        this.file(JSON.parse(line) as NumberedMessage);
      } catch {
        continue;
      }
    }
  }

  private file({ documentId, number, message }: NumberedMessage): void {
    const sender = this.senders.get(documentId) ?? {
      received: 0,
      early: new Map<number, AgentMessage>(),
    };
    this.senders.set(documentId, sender);
    if (number > sender.received && number < sender.received + maxEarly)
      sender.early.set(number, message);
    for (let next; (next = sender.early.get(sender.received + 1));) {
      sender.early.delete(++sender.received);
      this.messages.emit({ ...next, documentId });
    }
  }
}

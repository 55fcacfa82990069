import {
  type Attempt,
  type GridMessage,
  maxMessageBytes,
  type Relayed,
  type Reply,
  subjects,
} from '@matinee/contracts';
import type { Bus } from '@matinee/service-kit';

type Send = (message: NonNullable<GridMessage['message']>) => void;

/** Joins one runner's stream to the broker's subjects, for the jobs that it holds and no others. */
export class JobRelay {
  private readonly held = new Map<string, { number: number; unsubscribe: (() => void)[] }>();
  private readonly asked = new Map<number, { jobId: string; replyTo: string }>();
  private lastCommandId = 0;

  constructor(
    private readonly bus: Bus,
    private readonly send: Send,
  ) {}

  hold(attempt: Attempt): void {
    const { jobId, number } = attempt;
    if (this.held.get(jobId)?.number === number) return;
    this.drop(jobId);
    const cancel = this.bus.subscribe(subjects.cancel(jobId), () =>
      this.send({ $case: 'cancel', value: attempt }),
    );
    const command = this.bus.subscribe(subjects.command(jobId), ({ data, reply = '' }) => {
      const id = ++this.lastCommandId;
      this.asked.set(id, { jobId, replyTo: reply });
      this.send({ $case: 'command', value: { id, jobId, data: Buffer.from(data) } });
    });
    this.held.set(jobId, { number, unsubscribe: [cancel, command] });
  }

  release({ jobId, number }: Attempt): void {
    if (this.held.get(jobId)?.number === number) this.drop(jobId);
  }

  publish(kind: 'frame' | 'update', { jobId, data }: Relayed): void {
    if (this.held.has(jobId) && data.length <= maxMessageBytes)
      this.bus.publish(subjects[kind](jobId), data);
  }

  answer({ commandId, data }: Reply): void {
    const command = this.asked.get(commandId);
    this.asked.delete(commandId);
    const tooLarge = JSON.stringify({ error: "The runner's reply is over the limit of 1 MB" });
    if (command)
      this.bus.publish(command.replyTo, data.length <= maxMessageBytes ? data : tooLarge);
  }

  /** Open commands get no answer here: the runner may come back, and is then asked for it. */
  close(): void {
    this.asked.clear();
    for (const jobId of this.held.keys()) this.drop(jobId);
  }

  private drop(jobId: string): void {
    for (const unsubscribe of this.held.get(jobId)?.unsubscribe ?? []) unsubscribe();
    this.held.delete(jobId);
    const data = Buffer.from(JSON.stringify({ error: 'The runner left before it answered' }));
    for (const [commandId, command] of this.asked) {
      if (command.jobId === jobId) this.answer({ commandId, data });
    }
  }
}

import { EventEmitter, once } from 'node:events';
import { type Attempt, type JobCommand, watchIntervalMs } from '@matinee/contracts';
import type { Gateway } from '../link/gateway.ts';
import type { Outgoing } from '../link/grid-stream.ts';
import { HeldLease } from './lease.ts';

export interface Commands {
  answer: (command: JobCommand) => Promise<unknown>;
  /** Called with true for each new viewer, and with false when the last has gone. */
  watch: (on: boolean) => void;
}

/** One attempt at a job on this runner: its lease, its signals and its viewers. */
export class HeldAttempt {
  private readonly cancelling = new AbortController();
  private readonly abandoning = new AbortController();
  /** Someone asked for it to stop. */
  readonly cancelled = this.cancelling.signal;
  /** It must stop at once, as the job may go to another runner. */
  readonly abandoned = this.abandoning.signal;
  readonly lease = new HeldLease(() => this.abandon());
  private commands?: Commands;
  private readonly opening = new EventEmitter();
  private watchTimer?: NodeJS.Timeout;

  constructor(
    readonly attempt: Attempt,
    readonly kind: string,
    readonly owner: Gateway,
    private readonly send: (message: Outgoing) => void,
  ) {}

  get watched(): boolean {
    return this.watchTimer !== undefined;
  }

  /** Call it once the work can take commands. */
  takeCommands(commands: Commands): void {
    this.commands = commands;
    this.opening.emit('settled');
  }

  cancel(): void {
    this.cancelling.abort();
  }

  abandon(): void {
    this.abandoning.abort();
    this.lease.end();
  }

  async answer(command: JobCommand): Promise<unknown> {
    // A service opens a tunnel as soon as it has given out the job, which may not be here yet.
    if (!this.commands && command.name === 'tunnel') await once(this.opening, 'settled');
    if (!this.commands) throw new Error('The browser is not open');
    if (command.name !== 'watch') return this.commands.answer(command);
    const fresh = !this.watched || (command.request as { fresh: boolean }).fresh;
    clearTimeout(this.watchTimer);
    this.watchTimer = setTimeout(() => {
      this.watchTimer = undefined;
      this.commands?.watch(false);
    }, watchIntervalMs * 2.5);
    if (fresh) this.commands.watch(true);
    return {};
  }

  showFrame(data: Buffer): void {
    if (this.watched) this.send({ $case: 'frame', value: { jobId: this.attempt.jobId, data } });
  }

  showUpdate(update: object): void {
    if (this.watched)
      this.send({
        $case: 'update',
        value: { jobId: this.attempt.jobId, data: Buffer.from(JSON.stringify(update)) },
      });
  }

  end(): void {
    this.opening.emit('settled');
    this.lease.end();
    clearTimeout(this.watchTimer);
    this.watchTimer = undefined;
  }
}

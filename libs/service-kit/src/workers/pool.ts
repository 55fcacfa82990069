// Processes, not threads: a thread that runs out of memory can abort the service around it.
import { type ChildProcess, fork } from 'node:child_process';
import pLimit, { type LimitFunction } from 'p-limit';
import { Refusal, unavailable } from '../errors.ts';
import { sendValue, valueListener } from './messages.ts';
import type { WorkerCall, WorkerReply } from './protocol.ts';

export interface WorkerLimits {
  workers: number;
  heapMegabytes: number;
}

const idleMs = 15_000;

const tooHeavy = (limit: string): Refusal =>
  new Refusal(
    413,
    'too_large',
    `This input takes more than the limit of ${limit}. Make it smaller.`,
  );

/** Runs calls in worker processes. A namespace has one at a time, so namespaces take turns. */
export class WorkerPool {
  private readonly slots: LimitFunction;
  private readonly queues = new Map<string, LimitFunction>();
  private readonly idle = new Map<ChildProcess, NodeJS.Timeout>();

  constructor(
    private readonly entry: URL,
    private readonly limits: WorkerLimits,
  ) {
    this.slots = pLimit(limits.workers);
  }

  async run(namespace: string, call: WorkerCall, seconds: number): Promise<unknown> {
    const queue = this.queues.get(namespace) ?? pLimit(1);
    this.queues.set(namespace, queue);
    const reply = await queue(() => this.slots(() => this.ask(this.take(), call, seconds)));
    if ('value' in reply) return reply.value;
    if ('error' in reply) throw reply.error;
    const { status, code, message, problems } = reply.refusal;
    throw new Refusal(status, code, message, problems);
  }

  private take(): ChildProcess {
    const [waiting] = this.idle.keys();
    if (waiting) {
      this.forget(waiting);
      return waiting;
    }
    const loader = this.entry.href.endsWith('.ts') ? ['--import', '@oxc-node/core/register'] : [];
    const worker = fork(this.entry, {
      execArgv: [...loader, `--max-old-space-size=${this.limits.heapMegabytes}`],
      // It reads what users send, and needs none of our credentials.
      env: {},
      serialization: 'advanced',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    worker.on('error', () => worker.kill('SIGKILL')).once('exit', () => this.forget(worker));
    // While it works, the timer of its call keeps this process alive.
    worker.unref();
    worker.channel?.unref();
    return worker;
  }

  private forget(worker: ChildProcess): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
  }

  private rest(worker: ChildProcess): void {
    const retire = (): void => {
      this.forget(worker);
      worker.kill('SIGKILL');
    };
    this.idle.set(worker, setTimeout(retire, idleMs).unref());
  }

  private ask(worker: ChildProcess, call: WorkerCall, seconds: number): Promise<WorkerReply> {
    const { heapMegabytes } = this.limits;
    return new Promise((resolve) => {
      const end = (reply: WorkerReply): void => {
        clearTimeout(timer);
        worker.off('message', answered).off('close', closed);
        resolve(reply);
      };
      const answered = valueListener((reply: WorkerReply) => {
        this.rest(worker);
        end(reply);
      });
      // V8 aborts when its heap is full. Windows reports that as an exit code.
      const closed = (code: number | null, signal: string | null): void =>
        end({
          error:
            signal === 'SIGABRT' || signal === 'SIGTRAP' || code === 134
              ? tooHeavy(`${heapMegabytes} MB of memory`)
              : unavailable('A worker process ended unexpectedly. Try again shortly.'),
        });
      const timer = setTimeout(() => {
        worker.kill('SIGKILL');
        end({ error: tooHeavy(`${seconds} seconds`) });
      }, seconds * 1000);
      worker.on('message', answered).once('close', closed);
      sendValue(worker, call).catch(() => worker.kill('SIGKILL'));
    });
  }
}

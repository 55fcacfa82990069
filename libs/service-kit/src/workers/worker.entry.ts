import { Worker } from 'node:worker_threads';
import { asRefusal } from '../errors.ts';
import { sendValue, valueListener } from './messages.ts';
import type { WorkerCall, WorkerReply } from './protocol.ts';

type Tasks = Record<string, (...parameters: unknown[]) => unknown>;

async function answer({ module, name, parameters }: WorkerCall): Promise<WorkerReply> {
  try {
    const task = ((await import(module)) as Tasks)[name];
    if (!task) throw new Error(`${module} has no task "${name}"`);
    return { value: await task(...parameters) };
  } catch (error) {
    const refusal = asRefusal(error);
    if (!refusal) return { error };
    const { status, code, message, problems } = refusal;
    return { refusal: { status, code, message, problems } };
  }
}

process.on(
  'message',
  valueListener((call: WorkerCall) => void answer(call).then((reply) => sendValue(process, reply))),
);
process.on('disconnect', () => process.exit());

// A task that never yields wouldn't hear that its service has died, so another thread watches for that.
const watchdog = `setInterval(() => process.ppid === ${process.ppid} || process.kill(process.pid, 'SIGKILL'), 1000)`;
new Worker(watchdog, { eval: true }).unref();

import { MessageChannel, Worker } from 'node:worker_threads';
import { source } from './generated/worker.ts';
import type { Case, Judgement } from './judge.ts';

let worker: Worker | undefined;
let lastFault: unknown;

function start(): Worker {
  const started = new Worker(source, { eval: true, execArgv: [] });
  started.on('error', (error) => {
    lastFault = error;
    worker = undefined;
  });
  // Only a port that waits for its reply keeps the process alive.
  started.unref();
  return started;
}

/** Judges on a thread of its own, one case at a time, so that a runner's heartbeats go on. */
export function judgeOffThread(given: Case): Promise<Judgement> {
  const { port1: inbox, port2: reply } = new MessageChannel();
  return new Promise<Judgement>((resolve, reject) => {
    inbox.once('message', resolve);
    inbox.once('close', () => reject(new Error('the comparison stopped', { cause: lastFault })));
    // What sharp gives can't be handed over, and one plain copy is faster than a structured clone.
    const [expected, actual] = [given.expected, given.actual].map((image) => ({
      ...image,
      data: new Uint8Array(image.data),
    }));
    const buffers = [expected, actual].flatMap((image) => image?.data.buffer ?? []);
    const message = { given: { ...given, expected, actual }, reply };
    (worker ??= start()).postMessage(message, [reply, ...buffers]);
  }).finally(() => inbox.close());
}

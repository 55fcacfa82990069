import { MessageChannel, type MessagePort, Worker } from 'node:worker_threads';
import { source } from './generated/worker.ts';
import type { Case, Judgement, ReadRows, Side } from './judge.ts';
import type { Rows } from './strips.ts';

interface FromWorker {
  wanted?: { side: Side; rows: Rows; port: MessagePort };
  judgement?: Judgement;
  error?: Error;
}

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

/** Judges on a thread of its own, so that a runner's heartbeats go on. */
export function judgeOffThread(given: Case, read: ReadRows): Promise<Judgement> {
  const { port1: inbox, port2: reply } = new MessageChannel();
  return new Promise<Judgement>((resolve, reject) => {
    inbox.on('message', ({ wanted, judgement, error }: FromWorker) => {
      if (!wanted) return judgement ? resolve(judgement) : reject(error);
      read(wanted.side, wanted.rows)
        .then((strip) => {
          // What sharp gives can't be handed over, and one plain copy is faster than a structured clone.
          const data = new Uint8Array(strip.data);
          wanted.port.postMessage({ ...strip, data }, [data.buffer]);
        })
        .catch((cause: Error) => (wanted.port.close(), reject(cause)));
    });
    inbox.once('close', () => reject(new Error('the comparison stopped', { cause: lastFault })));
    (worker ??= start()).postMessage({ given, reply }, [reply]);
  }).finally(() => inbox.close());
}

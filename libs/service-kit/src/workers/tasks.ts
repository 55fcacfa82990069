import { extname } from 'node:path';
import { currentIdentity } from '../identity.ts';
import { WorkerPool } from './pool.ts';

/** A module's URL: that of its source, or in a build that of the compiled file. */
const runnable = (source: URL): URL =>
  new URL(source.href.replace(/\.ts$/, extname(import.meta.url)));

// In a container, half of its memory stays the service's.
const halfOfMemory = Math.floor((process.constrainedMemory() || Infinity) / 2 ** 21);

const pool = new WorkerPool(runnable(new URL('worker.entry.ts', import.meta.url)), {
  workers: 4,
  heapMegabytes: Math.min(1024, halfOfMemory),
});

type InWorker<Tasks> = <Name extends keyof Tasks & string>(
  name: Name,
  ...parameters: Tasks[Name] extends (...given: infer Given) => unknown ? Given : never
) => Promise<Tasks[Name] extends (...given: never) => infer Value ? Awaited<Value> : never>;

/**
 * Calls the functions of a `*.tasks.ts` module off the event loop, in the current namespace's turn.
 * Only bytes are copied a little at a time, so large parameters and results should be `Packed`.
 */
export function workerTasks<Tasks>(source: URL, { seconds = 120 } = {}): InWorker<Tasks> {
  const module = runnable(source).href;
  return (name, ...parameters) => {
    const { namespace, role } = currentIdentity();
    // A runner's report must not wait behind a long import.
    const queue = role === 'attempt' ? `${namespace}/runners` : namespace;
    return pool.run(queue, { module, name, parameters }, seconds) as never;
  };
}

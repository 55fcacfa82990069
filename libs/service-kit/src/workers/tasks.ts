import { currentIdentity } from '../identity.ts';
import { WorkerPool } from './pool.ts';

/** A source file's URL, as the build names it. */
export const builtUrl = (source: URL | string): string => String(source).replace(/\.ts$/, '.js');

// In a container, half of its memory stays the service's.
const halfOfMemory = Math.floor((process.constrainedMemory() || Infinity) / 2 ** 21);

const pool = new WorkerPool(new URL('worker.entry.js', import.meta.url), {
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
  const module = builtUrl(source);
  return (name, ...parameters) => {
    const { namespace, role } = currentIdentity();
    // A runner's report must not wait behind a long import.
    const queue = role === 'attempt' ? `${namespace}/runners` : namespace;
    return pool.run(queue, { module, name, parameters }, seconds) as never;
  };
}

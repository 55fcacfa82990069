import pTimeout from 'p-timeout';
import { AppFault } from './driver/driver.ts';
import { Cancellation } from './failure.ts';

const minWaitMs = 50;

interface Limit {
  ms: number;
  /** What the step that is running fails with when the time is up. */
  overrun: string;
  clock?: { now: () => number };
}

/** Gives the function that calls the limit off. */
function abortWhenUp(
  controller: AbortController,
  { ms, overrun, clock = performance }: Limit,
): () => void {
  const endsAt = clock.now() + ms;
  const check = (): void => {
    const leftMs = endsAt - clock.now();
    if (leftMs > 1) timer = setTimeout(check, Math.max(leftMs, minWaitMs));
    else controller.abort(new AppFault(overrun));
  };
  let timer = setTimeout(check, ms);
  return () => clearTimeout(timer);
}

/** A signal that aborts when its time is up, or when one of the others does, until it is released. */
export function timeLimit(
  limit: Limit,
  others: (AbortSignal | undefined)[],
): { signal: AbortSignal; release: () => void } {
  const controller = new AbortController();
  const callOff = abortWhenUp(controller, limit);
  const stop = (): void => controller.abort(new Cancellation());
  for (const other of others) {
    if (other?.aborted) stop();
    other?.addEventListener('abort', stop);
  }
  return {
    signal: controller.signal,
    release() {
      callOff();
      for (const other of others) other?.removeEventListener('abort', stop);
    },
  };
}

export async function limited<Value>(
  limit: Limit,
  others: (AbortSignal | undefined)[],
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const { signal, release } = timeLimit(limit, others);
  try {
    return await work(signal);
  } finally {
    release();
  }
}

/** Stops waiting for the work, which goes on, and rejects with the signal's reason. */
export const unlessAborted = <Value>(work: Promise<Value>, signal: AbortSignal): Promise<Value> =>
  pTimeout(work, { milliseconds: Infinity, signal });

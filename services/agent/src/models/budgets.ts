import type { Profile } from '../generated/client.ts';
import { ModelFault } from './reply.ts';

/** Refuses another request, once a task has made so many and spent so many tokens. */
export function demandBudget(
  { maxSteps, maxTokens }: Profile,
  requests: number,
  tokens: number,
): void {
  if (requests >= maxSteps) throw new ModelFault(`The budget of ${maxSteps} requests is used up`);
  if (tokens >= maxTokens) throw new ModelFault(`The budget of ${maxTokens} tokens is used up`);
}

/** Runs work under a signal that aborts when its time is up, or when `outer` does. */
export async function withDeadline<Value>(
  seconds: number,
  outer: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  const limit = new AbortController();
  const overrun = new ModelFault(`The budget of ${seconds} seconds is used up`);
  const timer = setTimeout(() => limit.abort(overrun), seconds * 1000);
  const stop = (): void => limit.abort(outer.reason);
  outer.addEventListener('abort', stop);
  try {
    outer.throwIfAborted();
    return await work(limit.signal);
  } finally {
    clearTimeout(timer);
    outer.removeEventListener('abort', stop);
  }
}

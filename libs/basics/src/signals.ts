/** A signal that aborts when the given one does, or after a time. */
export function orAfter(ms: number, signal: AbortSignal): AbortSignal {
  const limit = AbortSignal.timeout(ms);
  // Node 20 collects a timeout that only `any` refers to, and it then never fires. A listener keeps it.
  limit.addEventListener('abort', () => undefined, { once: true });
  return AbortSignal.any([signal, limit]);
}

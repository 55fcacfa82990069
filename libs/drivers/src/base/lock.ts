import pLimit from 'p-limit';

/** For what is held across calls. The function resolves when the lock is free, with what releases it again. */
export function createLock(): () => Promise<() => void> {
  const limit = pLimit(1);
  return () => new Promise((acquired) => void limit(() => new Promise<void>(acquired)));
}

/**
 * Works through items in order, `workers` at a time. Items that share a lock never overlap, and one
 * that waits for its lock holds up no other.
 */
export async function inPool<Item>(
  items: Item[],
  workers: number,
  lockOf: (item: Item) => string | undefined,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  const waiting = [...items];
  const held = new Set<string | undefined>();
  // A worker can leave when all that is left is locked: whoever holds the lock takes those next.
  async function worker(): Promise<void> {
    for (;;) {
      const index = waiting.findIndex((item) => !held.has(lockOf(item)));
      const [item] = index < 0 ? [] : waiting.splice(index, 1);
      if (item === undefined) return;
      const lock = lockOf(item);
      if (lock !== undefined) held.add(lock);
      await work(item);
      held.delete(lock);
    }
  }
  await Promise.all(Array.from({ length: workers }, worker));
}

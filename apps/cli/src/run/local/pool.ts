/**
 * Works through items in order, `workers` at a time. Items that share a lock never overlap, and one
 * that waits for its lock holds up no other. Work that calls `moveOn` frees its lock and its worker,
 * and finishes beside that worker's next item.
 */
export async function inPool<Item>(
  items: Item[],
  workers: number,
  lockOf: (item: Item) => string | undefined,
  work: (item: Item, moveOn: () => void) => Promise<void>,
): Promise<void> {
  const waiting = [...items];
  const held = new Set<string | undefined>();
  // A worker can leave when all that is left is locked: whoever holds the lock takes those next.
  async function worker(): Promise<void> {
    let finishing: Promise<void> | undefined;
    for (;;) {
      const index = waiting.findIndex((item) => !held.has(lockOf(item)));
      const [item] = index < 0 ? [] : waiting.splice(index, 1);
      if (item === undefined) return finishing;
      const lock = lockOf(item);
      if (lock !== undefined) held.add(lock);
      const earlier = finishing;
      await new Promise<void>((moveOn, reject) => {
        finishing = work(item, moveOn);
        finishing.then(moveOn, reject);
      });
      held.delete(lock);
      await earlier;
    }
  }
  await Promise.all(Array.from({ length: workers }, worker));
}

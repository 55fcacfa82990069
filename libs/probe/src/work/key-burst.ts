// Keys that arrive together are handled before any task that one of them has queued, which a person's
// never are. So once the page queues one, the rest are kept from it, to be sent again one by one.

let queued = 0;
let burst: { taken: number; queuedBefore: number; isCut: boolean } | undefined;

/** For a callback that would run between two keys that a person presses. */
export const noteQuickTask = (): void => void (queued += 1);

export function beginBurst(): void {
  burst = { taken: 0, queuedBefore: 0, isCut: false };
}

/** Gives how many keys the page took, if that wasn't all of them. */
export function endBurst(): number | null {
  const ended = burst;
  burst = undefined;
  return ended?.isCut ? ended.taken : null;
}

function onKey(event: Event): void {
  if (!burst || !event.isTrusted) return;
  if (event.type === 'keydown') {
    if (burst.taken === 0) burst.queuedBefore = queued;
    burst.isCut ||= queued !== burst.queuedBefore;
    if (!burst.isCut) burst.taken += 1;
  }
  if (!burst.isCut) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}

export function trackBursts(): void {
  for (const type of ['keydown', 'keyup']) addEventListener(type, onKey, true);
}

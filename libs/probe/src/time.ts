let ownTimers = 0;
let idsForFrame = 0;

/** For an engine that numbers its frames and its timers in one series. */
export function countFramesAsTimers(): void {
  idsForFrame = 1;
}

function after(ms: number, callback: () => void): number {
  ownTimers += 1;
  return setTimeout(callback, ms);
}

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => after(ms, resolve));
}

/** Waits for the next frame, and says whether it came in time. */
export function paints(maxMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = after(maxMs, () => resolve(false));
    ownTimers += idsForFrame;
    requestAnimationFrame(() => {
      clearTimeout(timer);
      resolve(true);
    });
  });
}

/** A frame that is off the screen never paints, so a timer stands in. */
export async function nextFrame(): Promise<void> {
  await paints(100);
}

/** Timer ids count up across worlds, which shows how many the page has set without touching it. */
function pageTimers(): number {
  const id = after(0, () => {});
  clearTimeout(id);
  return id - ownTimers;
}

let timersBeforeAction = 0;

export function markAction(): void {
  timersBeforeAction = pageTimers();
}

const secondThoughtsMs = 300;

/** Waits a frame, and longer only if the page has put off some work since the last action began. */
export async function settle(): Promise<void> {
  await nextFrame();
  if (pageTimers() === timersBeforeAction) return;
  await pause(secondThoughtsMs);
  await nextFrame();
  markAction();
}

let hasChanged = true;
let onChange: (() => void) | undefined;
const observer = new MutationObserver(() => {
  observer.disconnect();
  hasChanged = true;
  onChange?.();
});

export function watchForChange(): void {
  if (!hasChanged) return;
  hasChanged = false;
  observer.observe(document, {
    subtree: true,
    childList: true,
    attributes: true,
    characterData: true,
  });
}

/** Resolves in the frame after the document first differs from when it was last looked at. */
export async function nextChange(maxMs: number): Promise<void> {
  if (!hasChanged) {
    await new Promise<void>((resolve) => {
      onChange = resolve;
      after(maxMs, resolve);
    });
  }
  if (hasChanged) await nextFrame();
  watchForChange();
}

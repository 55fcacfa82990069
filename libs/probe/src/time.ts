import { anyChange } from './tree.ts';
import { ownTimer } from './work/protocol.ts';

// In an engine with no isolated world, the page's tracker sees these timers too.
const after = (ms: number, callback: () => void): ReturnType<typeof setTimeout> =>
  setTimeout(callback as (mark: string) => void, ms, ownTimer);

export function pause(ms: number): Promise<void> {
  return new Promise((resolve) => after(ms, resolve));
}

/** Waits for the next frame, and says whether it came in time. */
export function paints(maxMs: number): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = after(maxMs, () => resolve(false));
    const onFrame = (): void => {
      clearTimeout(timer);
      resolve(true);
    };
    Reflect.apply(requestAnimationFrame, globalThis, [onFrame, ownTimer]);
  });
}

/** A frame that is off the screen never paints, so a timer stands in. */
export async function nextFrame(): Promise<void> {
  await paints(100);
}

const maxBusyMs = 1000;

/** Waits for the tasks that are queued, such as the slices in which a framework renders. */
export function idle(): Promise<unknown> {
  const { scheduler } = globalThis as {
    scheduler?: { postTask?: (task: () => void, options: object) => Promise<void> };
  };
  const done = scheduler?.postTask?.(() => {}, { priority: 'background' });
  // A frame that may run no scripts has no timers in WebKit.
  return Promise.race(done ? [done, pause(maxBusyMs)] : [pause(0), nextFrame()]);
}

/** Waits until the page has drawn what it has been given. */
export async function drawn(): Promise<void> {
  // Some engines run no timer in an empty tab.
  if (location.href === 'about:blank' && !document.body?.hasChildNodes()) return;
  await nextFrame();
  await idle();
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
  observer.observe(document, anyChange);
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

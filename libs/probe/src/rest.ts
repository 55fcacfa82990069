// Tells when waiting can't show anything new.
import { leftMsOf } from './animations.ts';
import { elementOf } from './refs.ts';
import { drawn, idle, nextFrame } from './time.ts';
import { descendantsOf, lineOf } from './tree.ts';
import { outlook, skipToTimer } from './work/ask.ts';

/** What the tracker can't see, such as the decoding of a picture, ends within this. */
const quietMs = 2000;
const skipPerFrameMs = 100;
const maxSkipMs = 1000;
const selfMoving =
  'video, audio, marquee, embed, object, animate, animateMotion, animateTransform, set';

/** Where each element was scrolled to when a frame was last waited for. */
const offsets = new WeakMap<Element, string>();
const offsetOf = ({ scrollLeft, scrollTop }: Element): string => `${scrollLeft} ${scrollTop}`;

/** Whether the next frame would run none of the page's code, and move nothing. */
function isAtRest(element: Element): boolean {
  const line = lineOf(element);
  return (
    outlook()?.needsFrame === false &&
    document.readyState === 'complete' &&
    performance.getEntriesByType('paint').length > 0 &&
    document.getAnimations().length === 0 &&
    // The document lists no animation of a shadow tree.
    line.every((part) => part.getRootNode() === document) &&
    line.every((part) => offsetOf(part) === (offsets.get(part) ?? '0 0')) &&
    !(document.activeElement === document.body && document.querySelector('[autofocus]'))
  );
}

async function unlessAtRest(
  element: Element | undefined,
  wait: () => Promise<void>,
): Promise<void> {
  if (!element) return wait();
  if (isAtRest(element)) {
    await idle();
    if (isAtRest(element)) return;
  }
  const before = lineOf(element).map((part) => [part, offsetOf(part)] as const);
  await wait();
  for (const [part, offset] of before) offsets.set(part, offset);
}

/** Waits for the next frame, if that could change an element. */
export const frameFor = (element: Element): Promise<void> => unlessAtRest(element, nextFrame);

export const drawnFor = (ref?: string): Promise<void> =>
  unlessAtRest(ref === undefined ? undefined : elementOf(ref), drawn);

/** False only if nothing in this document is due to run or to move within this time. */
export function mayChange(withinMs: number): boolean {
  const known = outlook();
  if (!known || known.quietMs < quietMs || known.wakesInMs <= withinMs) return true;
  if (document.readyState !== 'complete') return true;
  const elements = [...descendantsOf(document.documentElement)];
  const roots = [document, ...elements.flatMap(({ shadowRoot }) => shadowRoot ?? [])];
  return (
    roots.some((root) => root.getAnimations().some(({ playState }) => playState === 'running')) ||
    // The page may still be reading a file.
    elements.some(
      (each) =>
        each.matches(selfMoving) || (each instanceof HTMLInputElement && each.files?.length),
    )
  );
}

/** Lets the page's next timers fire now, with its animations as they would be by then. Says whether it did. */
export async function skipTime(): Promise<boolean> {
  let totalMs = 0;
  while (totalMs < skipPerFrameMs) {
    const running = document
      .getAnimations()
      .filter(
        ({ playState, timeline }) => playState === 'running' && timeline === document.timeline,
      );
    const nextEndMs = Math.min(maxSkipMs, ...running.map((each) => Math.ceil(leftMsOf(each))));
    const ms = skipToTimer(Math.max(1, nextEndMs));
    if (ms === 0) break;
    totalMs += ms;
    for (const animation of running)
      animation.currentTime = Number(animation.currentTime) + ms * animation.playbackRate;
    await idle();
    // The page hears of an animation's end in a frame, which has to come before any later timer.
    if (ms >= nextEndMs) break;
  }
  if (totalMs > 0) await drawn();
  return totalMs > 0;
}

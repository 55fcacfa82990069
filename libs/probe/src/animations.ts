import { elementOf } from './refs.ts';
import { nextFrame } from './time.ts';
import { elementAt, isWithin, lineOf } from './tree.ts';
import { outlook } from './work/ask.ts';

/** A page that times an animation itself sets its timer a little longer. */
const timerSlackMs = 200;
/** A longer one shows progress, counts down to something, or holds a toast on the screen. */
const maxMs = 1000;

const propertiesOf = ({ effect }: Animation): string[] =>
  effect instanceof KeyframeEffect
    ? effect.getKeyframes().flatMap((frame) => Object.keys(frame))
    : [];

export const moves = (animation: Animation): boolean =>
  propertiesOf(animation).some((name) =>
    /^(transform|translate|scale|top|left|right|bottom|margin)/.test(name),
  );

const resizes = (animation: Animation): boolean =>
  propertiesOf(animation).some((name) =>
    /^((max|min)?(height|width)$|padding|margin|flex|gridTemplate)/i.test(name),
  );

/** As a section does that opens above an element, or a button that shrinks beside it. */
function pushes(animation: Animation, element: Element): boolean {
  const { effect } = animation;
  const other = effect instanceof KeyframeEffect ? effect.target : null;
  if (!other || !resizes(animation) || Number(effect?.getComputedTiming().endTime) > maxMs)
    return false;
  if (/absolute|fixed/.test(getComputedStyle(other).position)) return false;
  return other.getBoundingClientRect().top < element.getBoundingClientRect().bottom;
}

/** Infinite for one that never ends, and not a number for one that follows scrolling. */
export const leftMsOf = ({ effect, currentTime }: Animation): number =>
  Number(effect?.getComputedTiming().endTime) - Number(currentTime);

function inTheWayOf(element: Element): Animation[] {
  const { x, y, width, height } = element.getBoundingClientRect();
  const hit = elementAt({ x: x + width / 2, y: y + height / 2 });
  const covers =
    hit && !isWithin(hit, element) ? lineOf(hit).filter((part) => !isWithin(element, part)) : [];
  const own = lineOf(element).flatMap((part) => part.getAnimations());
  return [
    ...own.filter((animation) => moves(animation) || resizes(animation)),
    ...covers.flatMap((part) => part.getAnimations()),
    ...document.getAnimations().filter((animation) => pushes(animation, element)),
  ].filter(
    (each) => each.playState === 'running' && each.playbackRate === 1 && leftMsOf(each) <= maxMs,
  );
}

/**
 * Ends the animations that keep an element moving or covered, and says whether it did. They are left
 * to run if one would outlast the step, or if the page is waiting for anything else meanwhile.
 */
export async function finishAnimations(ref: string, withinMs: number): Promise<boolean> {
  const element = elementOf(ref);
  const animations = element ? inTheWayOf(element) : [];
  const leftMs = Math.max(...animations.map(leftMsOf));
  const timeoutInMs = outlook()?.timeoutInMs ?? 0;
  if (animations.length === 0 || !(leftMs < Math.min(withinMs, timeoutInMs - timerSlackMs)))
    return false;
  // What runs beside one, such as its fade, would have ended by then too.
  const beside = animations.flatMap(
    ({ effect }) => (effect as KeyframeEffect).target?.getAnimations() ?? [],
  );
  for (const animation of new Set([...animations, ...beside]))
    if (animation.playState === 'running' && leftMsOf(animation) <= leftMs + 1) animation.finish();
  // The page hears of their end in the next frame.
  await nextFrame();
  return true;
}

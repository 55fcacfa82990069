// Holds a document still for a picture, in ways that can be undone: the test goes on afterwards.
import type { Probe } from './protocol.ts';
import { elementOf, refOf } from './refs.ts';
import { nextFrame } from './time.ts';
import { descendantsOf, isFrame } from './tree.ts';

/** An animation with less than this left is simply ended. */
const nearlyOverMs = 1000;
const maxScreens = 100;
const undoings: (() => void)[] = [];

/** Shows an animation as it ends, or an endless one not at all, while its own clock runs on. */
function holdAnimation(animation: Animation): void {
  const { effect, playbackRate } = animation;
  const isTimed = animation.timeline instanceof DocumentTimeline;
  if (!isTimed || animation.playState !== 'running' || playbackRate === 0) return;
  if (!(effect instanceof KeyframeEffect) || !effect.target) return;
  const { target } = effect;
  const { endTime, fill } = effect.getComputedTiming();
  const now = Number(animation.currentTime);
  const leftMs = (playbackRate > 0 ? Number(endTime) - now : now) / Math.abs(playbackRate);
  if (leftMs <= nearlyOverMs || animation instanceof CSSTransition) return animation.finish();

  if (Number.isFinite(leftMs) && (fill === 'forwards' || fill === 'both')) {
    // Not a copy of the effect: in Chromium, that would send the page `animationend` when it ends.
    const { pseudoElement, composite } = effect;
    const timing = { ...effect.getTiming(), pseudoElement, composite };
    const ending = target.animate(effect.getKeyframes(), timing);
    ending.playbackRate = playbackRate;
    ending.finish();
    undoings.push(() => ending.cancel());
  }
  effect.target = null;
  undoings.push(() => (effect.target = target));
}

function holdDrawing(drawing: SVGSVGElement): void {
  if (
    drawing.animationsPaused() ||
    !drawing.querySelector('animate, animateTransform, animateMotion')
  )
    return;
  const time = drawing.getCurrentTime();
  drawing.pauseAnimations();
  // Far enough for those that end, and the same point each time for those that don't.
  drawing.setCurrentTime(3600);
  undoings.push(() => {
    drawing.setCurrentTime(time);
    drawing.unpauseAnimations();
  });
}

function holdVideo(video: HTMLVideoElement): void {
  if (video.paused) return;
  const time = video.currentTime;
  video.pause();
  video.currentTime = 0;
  undoings.push(() => {
    video.currentTime = time;
    video.play().catch(() => {});
  });
}

/** By an animation, which changes neither the DOM nor the page's own styles. */
function restyle(element: Element, style: Keyframe): void {
  const restyling = element.animate([style, style], { fill: 'forwards' });
  undoings.push(() => restyling.cancel());
}

function isInView(element: Element): boolean {
  const { top, right, bottom, left } = element.getBoundingClientRect();
  return bottom >= 0 && right >= 0 && top <= innerHeight && left <= innerWidth;
}

export function holdStill(beyondViewport: boolean): ReturnType<Probe['holdStill']> {
  const frames: string[] = [];
  const animations = document.getAnimations();
  let loading: string | undefined;
  for (const element of descendantsOf(document.documentElement)) {
    animations.push(...(element.shadowRoot?.getAnimations() ?? []));
    if (element instanceof SVGSVGElement) holdDrawing(element);
    // The browser moves this one itself, so only its outline can be kept.
    if (element.matches('progress:indeterminate')) restyle(element, { filter: 'contrast(0)' });
    // The browser doesn't draw such an element until it nears the viewport.
    if (beyondViewport && getComputedStyle(element).contentVisibility === 'auto')
      restyle(element, { contentVisibility: 'visible' });
    const loads = element.matches('img, video') || isFrame(element);
    if (!loads || !element.checkVisibility() || !(beyondViewport || isInView(element))) continue;
    // Lazy loading waits for a scroll that a picture of the whole page never makes.
    if (element.getAttribute('loading') === 'lazy' && !isInView(element)) {
      element.setAttribute('loading', 'eager');
      undoings.push(() => element.setAttribute('loading', 'lazy'));
    }
    if (element instanceof HTMLVideoElement) {
      holdVideo(element);
      if (element.seeking) loading = 'a video was still seeking';
    } else if (!(element instanceof HTMLImageElement)) frames.push(refOf(element));
    else if (!element.complete)
      loading = `the image ${element.src.split(/[?,]/, 1)[0]} was still loading`;
  }
  for (const animation of animations) holdAnimation(animation);
  if (document.fonts.status === 'loading') loading = 'a font was still loading';
  if (document.readyState === 'loading') loading = 'the page was still loading';
  return { loading, frames };
}

/** Only as far as the page reached at first, since an endless list would have no end. */
export async function scrollThrough(): Promise<void> {
  const { scrollX: left, scrollY: start } = window;
  const height = Math.min(document.documentElement.scrollHeight, maxScreens * innerHeight);
  if (height <= innerHeight) return;
  for (let top = 0; top < height; top += innerHeight) {
    scrollTo({ left, top, behavior: 'instant' });
    // An observer is told of what came into view after the frame that drew it.
    await nextFrame();
    await nextFrame();
  }
  scrollTo({ left, top: start, behavior: 'instant' });
}

export function hide(ref: string): void {
  const element = elementOf(ref);
  if (element) restyle(element, { opacity: 0 });
}

export function letGo(): void {
  for (const undo of undoings.splice(0).toReversed()) undo();
}

export function viewport(): ReturnType<Probe['viewport']> {
  const { scrollWidth: width, scrollHeight: height } = document.documentElement;
  return {
    x: scrollX,
    y: scrollY,
    width: innerWidth,
    height: innerHeight,
    page: { width, height },
  };
}

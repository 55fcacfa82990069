// What a step has done to the page, and whether the page has come to rest.
import type { EffectsSeen, Stillness, Watch } from '@matinee/replay/recognition';
import { isElementVisible } from 'ivya/utils';
import { withReadCache } from '../read-cache.ts';
import { descendantsOf } from '../tree.ts';
import { activity } from '../work/ask.ts';
import { controlsDigest, markControls, openedPanels } from './panels.ts';

export const observe = withReadCache(({ panels, messages }: Watch): EffectsSeen => {
  const { requests = [], background = [], timerAgesMs = [] } = activity(messages) ?? {};
  if (panels === 'mark') markControls();
  return {
    requests,
    background,
    timerAgesMs,
    opened: panels && panels !== 'mark' ? openedPanels(panels === 'all') : [],
  };
});

/** A menu's item ends in dots too. */
const saysWait = (element: Element): boolean =>
  element.childElementCount === 0 &&
  /\p{L}\s?(…|\.{3})[\s\d%()]*$/u.test(element.textContent.slice(-50)) &&
  !element.closest('a, button, option, [role^=menuitem]') &&
  isElementVisible(element);

export function stillness(): Stillness {
  const known = activity();
  const elements = [...descendantsOf(document.documentElement)];
  const roots = [document, ...elements.flatMap(({ shadowRoot }) => shadowRoot ?? [])];
  const isMoving = roots.some((root) =>
    root.getAnimations().some(({ playState }) => playState === 'running'),
  );
  const showsProgress = elements.some(
    (each) => each.matches('progress, [role=progressbar]') && isElementVisible(each),
  );
  return {
    wakesInMs: isMoving || showsProgress ? 0 : (known?.wakesInMs ?? 0),
    repeats: known?.repeats ?? false,
    listens:
      (known?.listens ?? true) ||
      elements.some((each) => each.matches('iframe, frame, meta[http-equiv=refresh i]')),
    controls: controlsDigest(),
    saysWait: elements.some(saysWait),
  };
}

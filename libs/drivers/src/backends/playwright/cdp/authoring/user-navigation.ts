import type { Observation } from '@matinee/replay';
import type { CDPSession } from 'playwright-core';
import { ignore } from '../../../../base/errors.ts';

type UserNavigation = Extract<Observation, { kind: 'steered' }>['to'];

// A script's `history.back()` looks like the browser's button, but follows the input that ran it.
const consequenceMs = 700;

/** Reports the navigations of a tab's top frame that the page didn't ask for. */
export function watchUserNavigation(
  cdp: CDPSession,
  frameId: string,
  lastInputAt: () => number,
  report: (navigation: Promise<UserNavigation | undefined>) => void,
): void {
  const historyIndex = (): Promise<number | undefined> =>
    cdp.send('Page.getNavigationHistory').then(({ currentIndex }) => currentIndex, ignore);
  let index = historyIndex();
  let asked: string | undefined;
  let started: UserNavigation | 'history' | undefined;

  cdp.on('Page.frameRequestedNavigation', (event) => {
    if (event.frameId === frameId && event.disposition === 'currentTab') asked = event.url;
  });
  cdp.on('Page.frameStartedNavigating', ({ frameId: id, url, navigationType: type }) => {
    if (id !== frameId) return;
    const wasAsked = asked?.split('#')[0] === url.split('#')[0];
    asked = started = undefined;
    if (wasAsked || !/^https?:/.test(url)) return;
    if (type.startsWith('reload')) started = 'reload';
    else if (type === 'differentDocument') started = { url };
    else if (type.startsWith('history') && performance.now() - lastInputAt() > consequenceMs)
      started = 'history';
  });

  function arrive(): void {
    const [navigation, before] = [started, index];
    started = undefined;
    index = historyIndex();
    if (navigation !== 'history') return navigation && report(Promise.resolve(navigation));
    report(
      Promise.all([before, index]).then(([from = 0, to = 0]) => (to > from ? 'forward' : 'back')),
    );
  }
  cdp.on('Page.frameNavigated', ({ frame }) => frame.id === frameId && arrive());
  cdp.on('Page.navigatedWithinDocument', (event) => event.frameId === frameId && arrive());
}

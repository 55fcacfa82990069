import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from '@playwright/test';
import type { PageLocation } from '../../replay/src/driver/facets.ts';
import { NotYet } from '../../replay/src/step-deadline.ts';
import { askAbout, findNow, isNth, type Located, places, surveyOf, withHeld } from './finding.ts';
import type { Survey } from './page/survey.ts';
import { run } from './run.ts';
import type { Driver } from './stand-ins/replayer.ts';

export const locationIn = (found: Survey | NotYet): PageLocation | undefined =>
  found instanceof NotYet
    ? undefined
    : { url: found.url, title: found.title, loading: found.list.loading };

/** The part of Matinee's driver that any step may use. Each kind of action adds its own input. */
export function driverFor(page: Page, type: string): Driver {
  const { drawn, work, network, downloads } = run.watcher;
  let hasLostElement = false;
  const driver: Partial<Driver> = {
    drawn,
    work: work as Driver['work'],
    network: network as Driver['network'],
    downloads,
    nextChange: (maxMs) => sleep(Math.min(maxMs, 40)),
    navigation: { location: async () => locationIn(await surveyOf(page)) },
    async find(target, options) {
      const located = target as Located;
      // A locator that picks by place doesn't tell a box that is drawn again from the next row's.
      const hasMovedOn = page.isClosed() || (type.endsWith('check') && isNth(located.locator));
      if (hasLostElement && hasMovedOn) return { state: 'unavailable', reason: 'it has left' };
      return findNow(located, options);
    },
    async readBack(element) {
      const place = places.get(element);
      const now = await askAbout(element, ({ world, ref }) => world.call('readBack', ref));
      if (now && place) places.set(now, place);
      hasLostElement ||= !now;
      return now;
    },
    actions: {
      scrollIntoView: (element) =>
        withHeld(element, ({ world, ref }) => world.call('reveal', ref, false)).catch(() => ({
          obstacle: 'the page is changing',
        })),
    } as Driver['actions'],
  };
  return driver as Driver;
}

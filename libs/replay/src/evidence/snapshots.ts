import { setTimeout as sleep } from 'node:timers/promises';
import { measureImage } from '@matinee/visual';
import type { Driver } from '../driver/driver.ts';
import type { Screencast } from '../driver/facets.ts';

const maxFps = 4;
/** A screenshot holds up the engine's other work, so they take at most this share of its time. */
const maxShare = 1 / 3;

/** Stands in for a screencast: screenshots at intervals, of which only those that differ are sent. */
export function snapshotsOf(driver: Pick<Driver, 'screenshot' | 'cover' | 'lost'>): Screencast {
  return {
    start(options, onFrame) {
      const stopped = new AbortController();
      const intervalMs = 1000 / Math.min(options.maxFps, maxFps);
      let last: Buffer | undefined;
      async function snap(): Promise<void> {
        await driver.cover?.ready();
        const at = Date.now();
        const jpeg = await driver.screenshot({ format: 'jpeg' });
        if (last?.equals(jpeg) || driver.cover?.heldAt(at) === false) return;
        const size = await measureImage(jpeg);
        last = jpeg;
        if (!stopped.signal.aborted) onFrame({ jpeg, at, ...size });
      }
      async function keepSnapping(): Promise<void> {
        while (!driver.lost.aborted) {
          const began = performance.now();
          // A page that is between two documents has nothing to show.
          await snap().catch(() => undefined);
          const tookMs = performance.now() - began;
          const pauseMs = Math.min(1000, Math.max(intervalMs, tookMs / maxShare) - tookMs);
          await sleep(pauseMs, undefined, { signal: stopped.signal });
        }
      }
      keepSnapping().catch(() => undefined);
      return Promise.resolve(() => Promise.resolve(stopped.abort()));
    },
  };
}

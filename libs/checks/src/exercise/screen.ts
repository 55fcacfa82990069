import { setTimeout as sleep } from 'node:timers/promises';
import { allDocuments, type Framed } from '../frames.ts';
import type { Control, Look } from '../page.ts';
import type { ExerciseBrowser } from './browser.ts';

export interface Placed extends Control {
  framed: Framed;
  /** The same for the same control once the page has been opened again. */
  identity: string;
}

export interface Sight {
  top: Look;
  /** By the selectors of the frames around each document. */
  byFrame: Map<string, Look>;
}

export const frameKey = ({ frames }: Framed): string => frames.join('\n');

/** Reads the page, and tries again while it is between two documents. */
async function reading<Value>(
  browsing: ExerciseBrowser,
  read: (all: Framed[]) => Promise<Value>,
): Promise<Value> {
  const end = performance.now() + browsing.waitMs;
  for (;;) {
    try {
      return await read(await allDocuments(await browsing.top()));
    } catch (error) {
      if (performance.now() > end) throw error;
      await sleep(50, undefined, { signal: browsing.signal });
    }
  }
}

export function controlsOn(browsing: ExerciseBrowser): Promise<Placed[]> {
  return reading(browsing, async (all) => {
    const placed: Placed[] = [];
    const seen = new Map<string, number>();
    for (const framed of all) {
      for (const control of await framed.document.script('reader').controls()) {
        const likeness = JSON.stringify([framed.frames, control.kind, control.name]);
        const place = seen.get(likeness) ?? 0;
        seen.set(likeness, place + 1);
        placed.push({ ...control, framed, identity: `${likeness}${place}` });
      }
    }
    return placed;
  });
}

/** `marks` are the values to look for. */
export function sightOf(browsing: ExerciseBrowser, marks: string[] = []): Promise<Sight> {
  return reading(browsing, async (all) => {
    const byFrame = new Map<string, Look>();
    for (const framed of all)
      byFrame.set(frameKey(framed), await framed.document.script('reader').look(marks));
    const top = byFrame.get('');
    if (!top) throw new Error('The page has no document');
    return { top, byFrame };
  });
}

/** Looks until it is content, for a bounded time, since an app can take a moment to draw. */
export async function sightOnce(
  browsing: ExerciseBrowser,
  marks: string[],
  isContent: (sight: Sight) => boolean,
): Promise<Sight> {
  const end = performance.now() + Math.min(browsing.waitMs / 4, 5000);
  for (;;) {
    const sight = await sightOf(browsing, marks);
    if (isContent(sight) || performance.now() > end) return sight;
    await sleep(100, undefined, { signal: browsing.signal });
  }
}

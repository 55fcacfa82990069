// A script's animation often ends in a callback that does the real work, as `fadeOut` does.
import { begin, causeAfter, end, enter, inputCount, type Work } from './causes.ts';
import { pageTime } from './clock.ts';
import { noteQuickTask } from './key-burst.ts';
import { ownTimer } from './protocol.ts';
import { noteFrames, noteRun } from './wake-ups.ts';
import { type Call, wrap } from './wrap.ts';

const { apply } = Reflect;

/** An animation that goes on for longer is the page's own loop. */
const loopMs = 1000;
const label = 'an animation';

const frames = new Map<unknown, Work | undefined>();
let isInLoop = false;

export function trackFrames(): void {
  wrap(globalThis, 'requestAnimationFrame', (request, given) => {
    const [callback] = given;
    if (typeof callback !== 'function' || given[1] === ownTimer) return request(...given);
    noteQuickTask();
    const isLoop = ({ spentMs, rounds }: Work): boolean =>
      spentMs >= loopMs || (inputCount() === 0 && rounds >= 2);
    const work = isInLoop ? undefined : begin({ kind: 'timer', label, signature: label, isLoop });
    const id = request(function (this: unknown, time: number): unknown {
      frames.delete(id);
      noteFrames(frames.size);
      noteRun();
      end(work);
      // One loop can serve all of a page's animations, so what it starts isn't taken for background work.
      if (work) enter(causeAfter(work));
      isInLoop = !work;
      try {
        return apply(callback as Call, this, [pageTime(time)]);
      } finally {
        isInLoop = false;
      }
    });
    noteFrames(frames.set(id, work).size);
    return id;
  });
  wrap(globalThis, 'cancelAnimationFrame', (cancel, given) => {
    end(frames.get(given[0]));
    frames.delete(given[0]);
    noteFrames(frames.size);
    return cancel(...given);
  });
}

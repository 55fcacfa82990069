import {
  begin,
  causeAfter,
  end,
  enter,
  inputCount,
  isInBackground,
  now,
  runningWork,
  type Work,
} from './causes.ts';
import { type Timer, timers } from './clock.ts';
import { noteQuickTask } from './key-burst.ts';
import { ownTimer } from './protocol.ts';
import { noteOpenEnded, noteRun } from './wake-ups.ts';
import { type Call, wrap } from './wrap.ts';

const { apply } = Reflect;
const NativeError = Error;
const sourceOf = Reflect.get(Function.prototype, 'toString');

const maxDelayMs = 1000;
/** A timer that sets itself again is a clock or a poll, once its rounds add up to this. */
const loopMs = 300;
/** A slower interval that a page starts as it loads is a clock from the first. */
const maxDebounceMs = 500;
const minRoundMs = 2;
const betweenKeysMs = 20;

const maxRemembered = 500;

const works = new Map<unknown, Work>();
/** The delay and the code of timers that have fired in the background. */
const fired = new Set<string>();

const codeOf = (callback: unknown, delayMs: number): string =>
  `${delayMs} ${apply(sourceOf, callback, []).slice(0, 200)}`;

function beginTimer(callback: unknown, delayMs: number): Work | undefined {
  if (delayMs > maxDelayMs || isInBackground()) return undefined;
  const label = `a timer of ${Math.round(delayMs)} ms`;
  const parent = runningWork();
  // The callback alone wouldn't do: libraries give every timer the same one. The delay is
  // rounded, since a clock corrects it for drift.
  const signature =
    parent && parent.callback === callback && parent.label === label
      ? parent.signature
      : `${Math.round(Math.log2(delayMs + 1) / 2)} ${new NativeError().stack}`;
  const isLoop = ({ spentMs }: Work): boolean => spentMs >= loopMs;
  return begin({ kind: 'timer', label, signature, callback, delayMs, isLoop });
}

function track(name: 'setTimeout' | 'setInterval'): void {
  wrap(globalThis, name, (set, given) => {
    const [callback, delay, ...rest] = given;
    if (typeof callback === 'string') noteOpenEnded();
    if (typeof callback !== 'function' || rest[0] === ownTimer) return set(...given);
    const delayMs = Math.max(0, Number(delay) || 0);
    if (delayMs < betweenKeysMs) noteQuickTask();
    const repeats = name === 'setInterval';
    // An interval may be cleared after one round, which is how RxJS debounces.
    const isClock = repeats && inputCount() === 0 && delayMs > maxDebounceMs;
    let work = isClock ? undefined : beginTimer(callback, delayMs);
    function run(): unknown {
      noteRun();
      if (repeats) Object.assign(timer, { dueAt: now() + delayMs, isRound: true });
      else timers.delete(id);
      if (!work && !repeats && fired.size < maxRemembered) fired.add(codeOf(callback, delayMs));
      works.delete(id);
      end(work, Math.max(delayMs, minRoundMs));
      enter(causeAfter(work));
      work = undefined;
      return apply(callback as Call, globalThis, rest);
    }
    const id = set(run, delay);
    const setAt = now();
    const timer: Timer = {
      id,
      setAt,
      dueAt: setAt + delayMs,
      everyMs: repeats ? delayMs : undefined,
      isRound: !repeats && isInBackground() && fired.has(codeOf(callback, delayMs)),
      run,
    };
    timers.set(id, timer);
    if (work) works.set(id, work);
    return id;
  });
}

export function trackTimers(): void {
  track('setTimeout');
  track('setInterval');
  for (const name of ['clearTimeout', 'clearInterval'])
    wrap(globalThis, name, (clear, given) => {
      const id = Number(given[0]);
      const timer = timers.get(id);
      end(works.get(id));
      works.delete(id);
      timers.delete(id);
      return timer ? clear(timer.id) : clear(...given);
    });
}

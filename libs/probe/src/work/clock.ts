// The page's time, which can be moved ahead. Its clocks and timers move together, so it can't tell.
import { now } from './causes.ts';
import { type Call, wrap, wrapConstructor, wrapGetter } from './wrap.ts';

const { ceil } = Math;
const startTimeout = setTimeout.bind(globalThis);
const startInterval = setInterval.bind(globalThis);
const stop = clearTimeout.bind(globalThis);
const dateNow = Date.now;

export interface Timer {
  /** The browser's, which differs from the one that the page has once time has been skipped. */
  id: unknown;
  setAt: number;
  dueAt: number;
  /** Of an interval. */
  everyMs?: number;
  run: Call;
}

/** Those that are yet to fire, by the id that the page has. */
export const timers = new Map<unknown, Timer>();
let aheadMs = 0;

export const pageTime = (realMs: number): number => realMs + aheadMs;

function restart(timer: Timer): void {
  stop(timer.id as number);
  function fire(): void {
    if (timer.everyMs !== undefined) timer.id = startInterval(timer.run, timer.everyMs);
    timer.run();
  }
  timer.id = startTimeout(fire, ceil(timer.dueAt - now()));
}

export function moveAhead(ms: number): void {
  aheadMs += ms;
  for (const timer of [...timers.values()].toSorted((a, b) => a.dueAt - b.dueAt)) {
    timer.dueAt -= ms;
    restart(timer);
  }
}

export function trackClocks(): void {
  const ahead = (read: Call): number => pageTime(read() as number);
  wrap(Date, 'now', ahead);
  wrap(globalThis.Performance?.prototype, 'now', ahead);
  wrapGetter(Event.prototype, 'timeStamp', ahead);
  wrapConstructor('Date', (given) =>
    given.length > 0 || aheadMs === 0 ? given : [pageTime(dateNow())],
  );
}

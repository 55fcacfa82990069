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
  /** It is one more round of a poll or a clock. */
  isRound?: boolean;
  run: Call;
}

/** Those that are yet to fire, by the id that the page has. */
export const timers = new Map<unknown, Timer>();
let aheadMs = 0;
const skips: { at: number; ms: number }[] = [];

export const pageTime = (realMs: number): number => realMs + aheadMs;

/** For a moment in the past, which later skips don't move. */
function pageTimeAt(realMs: number): number {
  let ms = realMs;
  for (const skip of skips) if (skip.at < realMs) ms += skip.ms;
  return ms;
}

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
  skips.push({ at: now(), ms });
  for (const timer of [...timers.values()].toSorted((a, b) => a.dueAt - b.dueAt)) {
    timer.dueAt -= ms;
    restart(timer);
  }
}

export function trackClocks(): void {
  const ahead = (read: Call): number => pageTime(read() as number);
  wrap(Date, 'now', ahead);
  wrap(globalThis.Performance?.prototype, 'now', ahead);
  wrapConstructor('Date', (make, given) =>
    given.length > 0 || aheadMs === 0 ? make(...given) : make(pageTime(dateNow())),
  );
  const temporal = Reflect.get(globalThis, 'Temporal') as { Now: object } | undefined;
  for (const name of ['instant', 'zonedDateTimeISO', 'plainDateTimeISO', 'plainTimeISO'])
    wrap(temporal?.Now, name, (call, given) =>
      (call(...given) as { add: Call }).add({ milliseconds: aheadMs }),
    );

  const past = (read: Call): number => pageTimeAt(read() as number);
  const entries = globalThis.PerformanceEntry?.prototype;
  const startOf =
    entries &&
    (Object.getOwnPropertyDescriptor(entries, 'startTime') as { get?: Call } | undefined)?.get;
  wrapGetter(Event.prototype, 'timeStamp', past);
  wrapGetter(entries, 'startTime', past);
  wrapGetter(entries, 'duration', (read, _, entry) => {
    if (!startOf || aheadMs === 0) return read();
    const start = Reflect.apply(startOf, entry, []) as number;
    return pageTimeAt(start + (read() as number)) - pageTimeAt(start);
  });
}

const tickMs = 500;
// A step is given this long beyond its own time, so a shorter stall fails none.
const harmlessMs = 5000;

/** Notices when this process stands still. The function that it gives ends that, and says for how long it did. */
export function watchForStalls(): () => number {
  let tickedAt = performance.now();
  let stalledMs = 0;
  const tick = (): void => {
    const lateMs = performance.now() - tickedAt - tickMs;
    if (lateMs > harmlessMs) stalledMs += lateMs;
    tickedAt = performance.now();
  };
  const timer = setInterval(tick, tickMs);
  return () => {
    clearInterval(timer);
    tick();
    return stalledMs;
  };
}

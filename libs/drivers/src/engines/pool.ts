import { rethrowAfter } from '../base/errors.ts';
import { afterClose, type Launched } from '../base/launcher.ts';

const idleMs = 60_000;

/** Gives each run that is open a browser to itself, and a later run one that has become free. */
export async function onePerRun(launch: () => Promise<Launched>): Promise<Launched> {
  const all = new Set<Promise<Launched>>();
  const free = new Map<Promise<Launched>, NodeJS.Timeout>();

  async function end(browser: Promise<Launched>): Promise<void> {
    clearTimeout(free.get(browser));
    free.delete(browser);
    all.delete(browser);
    await browser.then((launched) => launched.close()).catch(() => {});
  }

  function hand(browser: Promise<Launched>): void {
    if (all.has(browser))
      free.set(browser, setTimeout(() => all.size > 1 && void end(browser), idleMs).unref());
  }

  async function take(): Promise<[Promise<Launched>, Launched]> {
    const browser = [...free.keys()].at(-1) ?? launch();
    const isReused = free.has(browser);
    clearTimeout(free.get(browser));
    free.delete(browser);
    all.add(browser);
    const launched = await browser.catch(rethrowAfter(() => end(browser)));
    return !isReused || launched.isAlive() ? [browser, launched] : end(browser).then(take);
  }

  hand((await take())[0]);
  return {
    async open(...given) {
      const [browser, launched] = await take();
      const driver = await launched.open(...given).catch(rethrowAfter(() => hand(browser)));
      return afterClose(driver, () => hand(browser));
    },
    isAlive: () => true,
    async close() {
      await Promise.all([...all].map(end));
    },
  };
}

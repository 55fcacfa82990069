import type { Driver, DriverOptions, OpenDriver } from '@matinee/replay';
import { launch, type Running } from './registry.ts';
import type { LaunchSettings } from '../base/launcher.ts';

interface BrowsersOptions extends LaunchSettings {
  /** How many runs a browser is given before a new one takes over, as each leaves a little behind. */
  runsPerBrowser?: number;
}

/** One browser process, and how much it has been used. */
interface Shift {
  engine: string;
  browser: Promise<Running>;
  given: number;
  open: number;
}

/** Shares a browser of each engine between runs, and replaces it when it dies or has done its share. */
export class Browsers {
  private readonly current = new Map<string, Shift>();
  private readonly shifts = new Set<Shift>();
  private isClosed = false;

  constructor(private readonly options: BrowsersOptions = {}) {}

  readonly open: OpenDriver = (options) => this.openOn(options, true);

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.shifts].map((shift) => this.end(shift)));
  }

  private async openOn(options: DriverOptions, mayRetry: boolean): Promise<Driver> {
    const shift = this.shiftFor(options.engine);
    const browser = await shift.browser;
    // Others that waited for the same launch have had its share.
    if (this.current.get(shift.engine) !== shift) return this.openOn(options, mayRetry);
    const { addressRule, runsPerBrowser = browser.runsPerLaunch ?? 200 } = this.options;
    shift.open += 1;
    if (++shift.given >= runsPerBrowser) this.retire(shift);
    let hasLeft = false;
    const leave = (): void => {
      if (!hasLeft && --shift.open === 0 && this.current.get(shift.engine) !== shift)
        void this.end(shift);
      hasLeft = true;
    };
    try {
      const driver = await browser.open(options, addressRule, this.open);
      const close = driver.close.bind(driver);
      return Object.assign(driver, {
        close: (...how: Parameters<Driver['close']>) => close(...how).finally(leave),
      });
    } catch (error) {
      const hasDied = !browser.isAlive();
      if (hasDied) this.retire(shift);
      leave();
      if (hasDied && mayRetry) return this.openOn(options, false);
      throw error;
    }
  }

  private shiftFor(engine: string): Shift {
    if (this.isClosed) throw new Error('The browser is shutting down');
    const known = this.current.get(engine);
    if (known) return known;
    const shift: Shift = { engine, browser: launch(engine, this.options), given: 0, open: 0 };
    shift.browser.catch(() => this.end(shift));
    this.shifts.add(shift);
    this.current.set(engine, shift);
    return shift;
  }

  private retire(shift: Shift): void {
    if (this.current.get(shift.engine) === shift) this.current.delete(shift.engine);
  }

  private async end(shift: Shift): Promise<void> {
    this.retire(shift);
    await shift.browser.then((browser) => browser.close()).catch(() => {});
    this.shifts.delete(shift);
  }
}

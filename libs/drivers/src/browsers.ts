import type { AddressRule } from '@matinee/guard';
import type { Driver, OpenDriver } from '@matinee/replay';
import type { Browser } from 'playwright-core';
import { launchChromium } from './engines.ts';
import { openPlaywrightDriver } from './playwright/driver.ts';

interface BrowsersOptions {
  headed?: boolean;
  addressRule?: AddressRule;
  /** How many runs a browser is given before a new one takes over, as each leaves a little behind. */
  runsPerBrowser?: number;
}

/** One browser process, and how much it has been used. */
interface Shift {
  browser: Promise<Browser>;
  given: number;
  open: number;
}

/** Shares a browser between runs, gives each its own context, and replaces it when it dies or has done its share. */
export class Browsers {
  private current?: Shift;
  private readonly shifts = new Set<Shift>();
  private isClosed = false;

  constructor(private readonly options: BrowsersOptions = {}) {}

  readonly open: OpenDriver = async (options) => {
    const shift = this.shiftFor(options.engine);
    try {
      return await this.openIn(shift, options);
    } catch (error) {
      if ((await shift.browser).isConnected()) throw error;
      return this.openIn(this.shiftFor(options.engine), options);
    }
  };

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.shifts].map((shift) => this.end(shift)));
  }

  private async openIn(shift: Shift, options: Parameters<OpenDriver>[0]): Promise<Driver> {
    const { addressRule, runsPerBrowser = 200 } = this.options;
    shift.open += 1;
    if (++shift.given >= runsPerBrowser && this.current === shift) this.current = undefined;
    let hasLeft = false;
    const leave = (): void => {
      if (!hasLeft && --shift.open === 0 && shift.given >= runsPerBrowser) void this.end(shift);
      hasLeft = true;
    };
    try {
      const driver = await openPlaywrightDriver(await shift.browser, options, addressRule);
      const close = driver.close.bind(driver);
      return Object.assign(driver, {
        close: (...how: Parameters<Driver['close']>) => close(...how).finally(leave),
      });
    } catch (error) {
      shift.open -= 1;
      throw error;
    }
  }

  private shiftFor(engine: string): Shift {
    if (engine !== 'chromium') throw new Error(`The engine "${engine}" is not available here`);
    if (this.isClosed) throw new Error('The browser is shutting down');
    if (this.current) return this.current;
    const shift: Shift = {
      browser: launchChromium(this.options.headed ?? false),
      given: 0,
      open: 0,
    };
    const forget = (): void => {
      if (this.current === shift) this.current = undefined;
      this.shifts.delete(shift);
    };
    shift.browser.then((browser) => browser.once('disconnected', forget), forget);
    this.shifts.add(shift);
    this.current = shift;
    return shift;
  }

  private async end(shift: Shift): Promise<void> {
    await shift.browser.then((browser) => browser.close()).catch(() => {});
  }
}

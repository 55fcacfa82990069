import type { Driver, DriverOptions, OpenDriver } from '@matinee/replay';
import { afterClose, type LaunchSettings } from '../base/launcher.ts';
import { launch, type Running } from './registry.ts';

interface BrowsersOptions extends LaunchSettings {
  /** How many runs a browser is given before a new one takes over, as each leaves a little behind. */
  runsPerBrowser?: number;
}

/** One browser process, and how much it has been used. */
interface PooledBrowser {
  kind: string;
  browser: Promise<Running>;
  given: number;
  open: number;
}

/** Shares a browser of each engine between runs, and replaces it when it dies or has done its share. */
export class Browsers {
  private readonly current = new Map<string, PooledBrowser>();
  private readonly all = new Set<PooledBrowser>();
  private isClosed = false;

  constructor(private readonly options: BrowsersOptions = {}) {}

  readonly open: OpenDriver = (options) => this.openOn(options, true);

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.all].map((pooled) => this.end(pooled)));
  }

  private async openOn(options: DriverOptions, mayRetry: boolean): Promise<Driver> {
    const pooled = this.pooledFor(options);
    const browser = await pooled.browser;
    // Others that waited for the same launch have had its share.
    if (this.current.get(pooled.kind) !== pooled) return this.openOn(options, mayRetry);
    const { addressRule, runsPerBrowser = browser.runsPerLaunch ?? 200 } = this.options;
    pooled.open += 1;
    if (++pooled.given >= runsPerBrowser) this.retire(pooled);
    const leave = (): void => {
      if (--pooled.open === 0 && this.current.get(pooled.kind) !== pooled) void this.end(pooled);
    };
    try {
      return afterClose(await browser.open(options, addressRule, this.open), leave);
    } catch (error) {
      const hasDied = !browser.isAlive();
      if (hasDied) this.retire(pooled);
      leave();
      if (hasDied && mayRetry) return this.openOn(options, false);
      throw error;
    }
  }

  private pooledFor({ engine, measures }: DriverOptions): PooledBrowser {
    if (this.isClosed) throw new Error('The browser is shutting down');
    const isUntuned = measures && engine === 'chromium';
    const kind = isUntuned ? `${engine}, untuned` : engine;
    const known = this.current.get(kind);
    if (known) return known;
    const pooled: PooledBrowser = {
      kind,
      browser: launch(engine, { ...this.options, isUntuned }),
      given: 0,
      open: 0,
    };
    pooled.browser.catch(() => this.end(pooled));
    this.all.add(pooled);
    this.current.set(kind, pooled);
    return pooled;
  }

  private retire(pooled: PooledBrowser): void {
    if (this.current.get(pooled.kind) === pooled) this.current.delete(pooled.kind);
  }

  private async end(pooled: PooledBrowser): Promise<void> {
    this.retire(pooled);
    await pooled.browser.then((browser) => browser.close()).catch(() => {});
    this.all.delete(pooled);
  }
}

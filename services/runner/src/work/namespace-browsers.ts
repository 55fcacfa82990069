import type { Browsers } from '@matinee/drivers';
import type { OpenDriver } from '@matinee/replay';
import { SpareContext } from './spare-context.ts';

const maxIdle = 3;
const idleMs = 60_000;

interface BrowserSet {
  browsers: Browsers;
  contexts: SpareContext;
  jobs: number;
  idleTimer?: NodeJS.Timeout;
}

/** Gives each namespace browser processes of its own, and closes those that have been idle longest. */
export class NamespaceBrowsers {
  /** The one that was used last comes last. */
  private readonly sets = new Map<string, BrowserSet>();
  /** Started before the first job, and then that job's namespace's. */
  private unused?: BrowserSet;
  private readonly closing = new Set<Promise<void>>();
  private isClosed = false;

  constructor(private readonly newBrowsers: () => Browsers) {}

  async use<Value>(namespace: string, work: (open: OpenDriver) => Promise<Value>): Promise<Value> {
    const set = this.sets.get(namespace) ?? this.unused ?? this.newSet();
    this.unused = undefined;
    this.sets.set(namespace, set);
    clearTimeout(set.idleTimer);
    set.jobs += 1;
    try {
      return await work(set.contexts.open);
    } finally {
      set.jobs -= 1;
      if (set.jobs === 0) this.leaveIdle(namespace, set);
    }
  }

  /** Makes a spare context for the namespace that came last. */
  prepare(engine: string): void {
    if (this.isClosed) return;
    ([...this.sets.values()].at(-1) ?? (this.unused ??= this.newSet())).contexts.prepare(engine);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    for (const namespace of this.sets.keys()) this.end(namespace);
    await Promise.all([...this.closing, this.unused?.browsers.close()]);
  }

  private newSet(): BrowserSet {
    if (this.isClosed) throw new Error('The browser is shutting down');
    const browsers = this.newBrowsers();
    return { browsers, contexts: new SpareContext(browsers.open), jobs: 0 };
  }

  private leaveIdle(namespace: string, set: BrowserSet): void {
    if (!this.sets.delete(namespace)) return;
    this.sets.set(namespace, set);
    // The only one that is left stays warm.
    set.idleTimer = setInterval(() => this.sets.size > 1 && this.end(namespace), idleMs).unref();
    const idle = [...this.sets].filter(([, { jobs }]) => jobs === 0);
    for (const [oldest] of idle.slice(0, -maxIdle)) this.end(oldest);
  }

  private end(namespace: string): void {
    const set = this.sets.get(namespace);
    if (!set) return;
    this.sets.delete(namespace);
    clearTimeout(set.idleTimer);
    const closed = set.browsers.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }
}

import { AppFault, type Box } from '@matinee/replay';
import { Interrupted } from '../base/errors.ts';
import { Listeners } from '../base/listeners.ts';
import type { Keyboard, Mouse } from './devices.ts';
import type { World } from './world.ts';

const hungAfterMs = 5000;

export interface ShotOptions {
  format: 'png' | 'jpeg';
  fullPage?: boolean;
  /** Of the page with `fullPage`, else of the viewport. */
  clip?: Box;
  /** For a comparison: no caret. */
  exact?: boolean;
  timeoutMs: number;
}

/** A page, the worlds of its frames, and which of those are between two documents. */
export abstract class WebTab<Own extends World = World> {
  opener?: this;
  hasCrashed = false;
  /** Something happened that the page's own DOM wouldn't show. */
  readonly activity = new Listeners<void>();
  protected readonly worlds = new Map<string, Own>();
  protected mainFrameId?: string;
  private main?: Promise<Own>;
  private readonly unanswered = new Set<{ since: number }>();
  private readonly navigations = new Map<string, { url: string; until: number }>();

  constructor(readonly id: string) {}

  abstract readonly mouse: Mouse;
  abstract readonly keyboard: Keyboard;
  abstract get isClosed(): boolean;
  /** The last known address. */
  abstract get url(): string;
  /** With one pixel for each CSS pixel. */
  abstract screenshot(options: ShotOptions): Promise<Buffer>;
  /** Is called once. */
  protected abstract openMainWorld(): Promise<Own>;
  /** The world of the frame inside an `<iframe>`. Rejects with `Interrupted` while it has none. */
  protected abstract openFrameWorld(parent: Own, ref: string): Promise<Own>;

  /** It has crashed, closed or stopped answering, so that even a navigation would get nowhere. */
  get isSpent(): boolean {
    const [oldest] = this.unanswered;
    return (
      this.hasCrashed ||
      this.isClosed ||
      (oldest !== undefined && performance.now() - oldest.since > hungAfterMs)
    );
  }

  /** Notes a call to the page until it is answered. */
  expectAnswer(work: Promise<unknown>): void {
    const call = { since: performance.now() };
    this.unanswered.add(call);
    const forget = (): boolean => this.unanswered.delete(call);
    work.then(forget, forget);
  }

  /** It has shown no page yet, so it needs no probe to say that nothing is there. */
  get isUnused(): boolean {
    return false;
  }

  /** Whether its page can be left with clocks that are ahead, as nobody will use it after the run. */
  get canSkipTime(): boolean {
    return false;
  }

  /** True only if no other tab, frame, worker or person can reach its page, and no refresh is due. */
  isAlone(): Promise<boolean> {
    return Promise.resolve(false);
  }

  /** Runs input that may spell out a secret, so that no trace lists it. */
  privately(work: () => Promise<void>): Promise<void> {
    return work();
  }

  /** The main frame's world. A tab that is never driven costs none. */
  mainWorld(): Promise<Own> {
    this.main ??= this.openMainWorld().then((world) => {
      this.mainFrameId = world.frameId;
      this.worlds.set(world.frameId, world);
      return world;
    });
    return this.whileStill('', this.main).catch((error: unknown) => {
      throw this.isClosed ? new Interrupted('the tab has closed') : error;
    });
  }

  /** The main frame's, and those of the frames that steps have looked into. */
  get knownWorlds(): Own[] {
    return [...this.worlds.values()];
  }

  knownWorld(frameId: string): Own | undefined {
    return this.worlds.get(frameId);
  }

  async worldIn(parent: Own, ref: string): Promise<Own> {
    const known = [...this.worlds.values()].find(
      ({ host }) => host?.world === parent && host.ref === ref,
    );
    if (known) return known;
    const world = await this.openFrameWorld(parent, ref);
    world.host = { world: parent, ref };
    this.worlds.set(world.frameId, world);
    return world;
  }

  /** Rejects as soon as the frame starts to leave its document, since the browser then holds calls back. */
  whileStill<Value>(frameId: string, work: Promise<Value>): Promise<Value> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const reason = this.interruption(frameId);
        if (reason) reject(reason);
      };
      const stop = this.activity.add(check);
      void work.then(resolve, reject).finally(stop);
      check();
    });
  }

  interruption(frameId: string): Error | undefined {
    if (this.hasCrashed) return new AppFault('The page crashed');
    if (this.isClosed) return new Interrupted('the tab has closed');
    if (frameId === '') return undefined;
    const navigation =
      this.navigations.get(frameId) ?? this.navigations.get(this.mainFrameId ?? '');
    if (!navigation || navigation.until < performance.now()) return undefined;
    return new Interrupted(`the page is still on its way to ${navigation.url}`);
  }

  /** `until` is for a navigation that can come to nothing without a word. */
  beginNavigation(frameId: string, url: string, until = Infinity): void {
    this.navigations.set(frameId, { url, until });
    this.activity.emit();
  }

  /** For a navigation that brought no document, such as one that was answered with 204. */
  endNavigation(frameId = this.mainFrameId): void {
    if (frameId !== undefined && this.navigations.delete(frameId)) this.activity.emit();
  }

  /** A frame has a new document. */
  enterDocument(frameId: string): void {
    this.worlds.get(frameId)?.forgetDocument();
    if (frameId === this.mainFrameId) {
      for (const other of this.worlds.keys()) if (other !== frameId) this.forgetFrame(other);
    }
    this.endNavigation(frameId);
  }

  forgetFrame(frameId: string): void {
    this.worlds.delete(frameId);
    this.endNavigation(frameId);
  }
}

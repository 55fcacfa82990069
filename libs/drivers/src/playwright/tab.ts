import { AppFault } from '@matinee/replay';
import type { CDPSession, Frame, Page } from 'playwright-core';
import { Listeners } from '../listeners.ts';
import { ignore, Interrupted } from './errors.ts';
import { World, worldName } from './world.ts';

// A navigation that a page asks for can come to nothing without a word, as a `mailto:` link does.
const askedForMs = 1000;
const hungAfterMs = 5000;

/** A page, the worlds of its frames, and which of those are between two documents. */
export class Tab {
  opener?: Tab;
  hasCrashed = false;
  /** The address of the document that raised the latest dialog. */
  dialogUrl = '';
  /** Something happened that the page's own DOM wouldn't show. */
  readonly activity = new Listeners<void>();
  private main?: Promise<World>;
  private mainFrameId?: string;
  private readonly unanswered = new Set<{ since: number }>();
  private readonly worlds = new Map<string, World>();
  private readonly ownProcesses = new Map<Frame, Promise<World | undefined>>();
  private readonly navigations = new Map<string, { url: string; until: number }>();

  constructor(
    readonly id: string,
    readonly page: Page,
  ) {
    page.on('close', () => this.activity.emit());
    page.on('crash', () => {
      this.hasCrashed = true;
      this.activity.emit();
    });
  }

  /** It has crashed, closed or stopped answering, so that even a navigation would get nowhere. */
  get isSpent(): boolean {
    const [oldest] = this.unanswered;
    return (
      this.hasCrashed ||
      this.page.isClosed() ||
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

  /** The main frame's world. A tab that is never driven costs no session. */
  mainWorld(): Promise<World> {
    this.main ??= this.attach(this.page).then((world) => {
      this.mainFrameId = world.frameId;
      return world;
    });
    return this.whileStill('', this.main).catch((error: unknown) => {
      throw this.page.isClosed() ? new Interrupted('the tab has closed') : error;
    });
  }

  knownWorld(frameId: string): World | undefined {
    return this.worlds.get(frameId);
  }

  /** The world of the frame inside an `<iframe>`, whichever process it is in. */
  async worldIn(parent: World, ref: string): Promise<World> {
    const known = [...this.worlds.values()].find(
      ({ host }) => host?.world === parent && host.ref === ref,
    );
    if (known) return known;
    const frameId = await parent.frameIdIn(ref);
    if (frameId === undefined) throw new Interrupted('its frame is still empty');
    const world = this.worlds.get(frameId) ?? (await this.locate(parent, frameId));
    world.host = { world: parent, ref };
    this.worlds.set(frameId, world);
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
    if (this.page.isClosed()) return new Interrupted('the tab has closed');
    if (frameId === '') return undefined;
    const navigation =
      this.navigations.get(frameId) ?? this.navigations.get(this.mainFrameId ?? '');
    if (!navigation || navigation.until < performance.now()) return undefined;
    return new Interrupted(`the page is still on its way to ${navigation.url}`);
  }

  /** For a navigation that brought no document, such as one that was answered with 204. */
  endNavigation(frameId = this.mainFrameId): void {
    if (frameId !== undefined && this.navigations.delete(frameId)) this.activity.emit();
  }

  private async locate(parent: World, frameId: string): Promise<World> {
    const isLocal = await parent.cdp
      .send('Page.createIsolatedWorld', { frameId, worldName })
      .then(() => true, ignore);
    if (isLocal) return new World(this, parent.cdp, frameId);
    for (const frame of this.page.frames().filter((each) => each.parentFrame())) {
      const attached = this.ownProcesses.get(frame) ?? this.attach(frame).catch(ignore);
      this.ownProcesses.set(frame, attached);
      const world = await attached;
      if (!world) this.ownProcesses.delete(frame);
      if (world?.frameId === frameId) return world;
    }
    throw new Interrupted('its frame is still loading');
  }

  private async attach(target: Page | Frame): Promise<World> {
    const cdp = await this.page.context().newCDPSession(target);
    this.follow(cdp);
    const [{ targetInfo }] = await Promise.all([
      cdp.send('Target.getTargetInfo'),
      cdp.send('Page.enable'),
    ]);
    // A target's id is that of its top frame.
    const world = new World(this, cdp, targetInfo.targetId);
    if (target === this.page) this.worlds.set(world.frameId, world);
    cdp.on('close', () => {
      this.ownProcesses.delete(target as Frame);
      for (const [frameId, other] of this.worlds) if (other.cdp === cdp) this.forget(frameId);
    });
    return world;
  }

  private forget(frameId: string): void {
    this.worlds.delete(frameId);
    this.endNavigation(frameId);
  }

  private follow(cdp: CDPSession): void {
    const begin = (frameId: string, url: string, until: number): void => {
      this.navigations.set(frameId, { url, until });
      this.activity.emit();
    };
    cdp.on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) => {
      if (disposition === 'currentTab' && /^https?:/.test(url))
        begin(frameId, url, performance.now() + askedForMs);
    });
    cdp.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
      if (!/samedocument/i.test(navigationType) && /^https?:/.test(url))
        begin(frameId, url, Infinity);
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      this.worlds.get(frame.id)?.forgetDocument();
      if (frame.id === this.mainFrameId) {
        for (const frameId of this.worlds.keys()) if (frameId !== frame.id) this.forget(frameId);
      }
      this.endNavigation(frame.id);
    });
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.downloadWillBegin', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.frameDetached', ({ frameId }) => this.forget(frameId));
    cdp.on('Page.javascriptDialogOpening', ({ url }) => (this.dialogUrl = url));
  }
}

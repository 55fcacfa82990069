import { probeGlobal, probeSource } from '@matinee/probe';
import type { Frame, Page, Request } from 'playwright-core';
import { causeOf, Interrupted, isDocumentGone } from '../../../base/errors.ts';
import { Listeners } from '../../../base/listeners.ts';
import { scriptThrew } from '../../../web/script.ts';
import type { ShotOptions } from '../../../web/tab.ts';
import { World } from '../../../web/world.ts';
import { type InnerFrame, innerFrame, type Realm } from '../internals.ts';
import { pageOf } from '../navigation.ts';
import { Tab } from '../tab.ts';
import { callIn, frameIn, realmWith } from './realms.ts';

/** The probe in the isolated world that Playwright keeps in a frame. */
export class PortableWorld extends World {
  constructor(
    override readonly tab: PortableTab,
    readonly frame: InnerFrame,
  ) {
    super(tab, frame._id);
  }

  frameIn(ref: string): Promise<InnerFrame | null> {
    const iframe = `${probeGlobal}.elementOf(${JSON.stringify(ref)})`;
    return this.watch(this.realm().then((realm) => frameIn(this.tab.page, realm, iframe)));
  }

  /** The probe is noted by its realm, which ends with its document. */
  forgetDocument(): void {}

  protected async send(functionDeclaration: string, args: unknown[]): Promise<unknown> {
    if (args[0] === 'focus' || args[0] === 'aim') await this.tab.takeFocus();
    const call = `(${functionDeclaration}).apply(${probeGlobal}, JSON.parse(${JSON.stringify(JSON.stringify(args))}))`;
    return callIn(await this.realm(), probeGlobal, call);
  }

  private realm(): Promise<Realm> {
    return realmWith(this.frame, probeSource).catch((error: unknown) => {
      throw new Interrupted('the page is being replaced', { cause: causeOf(error) });
    });
  }
}

/** A tab in an engine that has no CDP. */
export class PortableTab extends Tab<PortableWorld> {
  /** A frame was added, or has a new address. */
  readonly arrivals = new Listeners<InnerFrame>();
  /** Is awaited after each screenshot. */
  afterShot?: () => Promise<void>;
  private hasBlankPages = false;

  constructor(id: string, page: Page) {
    super(id, page);
    this.followNavigations();
    const announce = (frame: Frame): void => {
      const inner = innerFrame(frame);
      if (inner) this.arrivals.emit(inner);
    };
    page.on('frameattached', announce).on('framenavigated', announce);
  }

  get frames(): InnerFrame[] {
    return this.isClosed ? [] : this.page.frames().flatMap((frame) => innerFrame(frame) ?? []);
  }

  /** For an engine whose tabs don't each have a focus of their own. */
  takeFocus(): Promise<void> {
    return Promise.resolve();
  }

  override async screenshot(options: ShotOptions): Promise<Buffer> {
    const picture = await super.screenshot(options);
    await this.afterShot?.();
    return picture;
  }

  async evaluate(expression: string): Promise<unknown> {
    const realm = await (await this.mainWorld()).frame.context('main');
    return this.whileStill('', realm.rawEvaluateJSON(expression)).catch((error: unknown) => {
      const isThrown = error instanceof Error && error.constructor.name.includes('JavaScriptError');
      throw isThrown || !isDocumentGone(error) ? scriptThrew(causeOf(error)) : error;
    });
  }

  async addressInHistory(delta: -1 | 1): Promise<string | undefined> {
    // A page is told only of the entries of its own origin, which follow one another.
    const known = (await (
      await this.mainWorld()
    ).run(
      `function (delta) {
        const entries = window.navigation?.currentEntry ? navigation.entries() : [];
        return { url: entries[window.navigation?.currentEntry?.index + delta]?.url, hasOthers: history.length - entries.length };
      }`,
      [delta],
    )) as { url?: string; hasOthers: number };
    if (known.url !== undefined) return known.url;
    return known.hasOthers > (this.hasBlankPages ? 2 : 0)
      ? `The ${delta < 0 ? 'previous' : 'next'} page`
      : undefined;
  }

  forgetHistory(): Promise<void> {
    this.hasBlankPages = true;
    return Promise.resolve();
  }

  dialogOrigin(): Promise<string> {
    const origins = new Set(this.page.frames().map((frame) => URL.parse(frame.url())?.origin));
    const [only = 'null'] = origins.size === 1 ? origins : [];
    return Promise.resolve(only);
  }

  protected typeForeign(character: string): Promise<void> {
    return this.page.keyboard.type(character);
  }

  protected openMainWorld(): Promise<PortableWorld> {
    const frame = innerFrame(this.page.mainFrame());
    return frame
      ? Promise.resolve(new PortableWorld(this, frame))
      : Promise.reject(new Interrupted('the tab has closed'));
  }

  protected async openFrameWorld(parent: PortableWorld, ref: string): Promise<PortableWorld> {
    const frame = await parent.frameIn(ref);
    if (!frame) throw new Interrupted('its frame is still empty');
    return this.worlds.get(frame._id) ?? new PortableWorld(this, frame);
  }

  private followNavigations(): void {
    const { page } = this;
    const leaving = new Map<string, Request>();
    const idOf = (request: Request): string | undefined =>
      request.isNavigationRequest() && pageOf(request)
        ? innerFrame(request.frame())?._id
        : undefined;
    const end = (frameId: string): void => {
      leaving.delete(frameId);
      this.endNavigation(frameId);
    };
    const endBy = (request: Request): void => {
      for (const [frameId, other] of leaving) if (other === request) end(frameId);
    };
    page.on('request', (request) => {
      const frameId = idOf(request);
      if (frameId === undefined) return;
      leaving.set(frameId, request);
      this.beginNavigation(frameId, request.url());
    });
    page.on('requestfailed', endBy);
    page.on(
      'response',
      (response) => [204, 205].includes(response.status()) && endBy(response.request()),
    );
    page.on('download', () => [...leaving.keys()].forEach(end));
    page.on('framenavigated', (frame) => {
      const inner = innerFrame(frame);
      if (inner && !inner.pendingDocument()) end(inner._id);
    });
    page.on('framedetached', () => {
      for (const { frame } of this.worlds.values())
        if (frame._isDetached()) this.forgetFrame(frame._id);
    });
  }
}

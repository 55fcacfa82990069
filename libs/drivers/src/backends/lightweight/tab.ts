import { type NoLayoutProbe, noLayoutSource, lacksMark } from '@matinee/probe';
import { ignore, Interrupted, unlessInterrupted } from '../../base/errors.ts';
import type { Keyboard, Mouse } from '../../web/devices.ts';
import { WebTab } from '../../web/tab.ts';
import { ProbeError } from '../../web/world.ts';
import { CdpWorld, evaluateIn } from '../playwright/cdp/world.ts';
import type { Cdp } from './connection.ts';
import { devicesOf } from './devices.ts';
import { lacks } from './lacks.ts';

export class LightWorld extends CdpWorld<Cdp> {
  protected override readonly source = noLayoutSource;

  /** For the methods that only this engine's probe has. */
  ask<Method extends keyof NoLayoutProbe>(
    method: Method,
    ...args: Parameters<NoLayoutProbe[Method]>
  ): Promise<Awaited<ReturnType<NoLayoutProbe[Method]>>> {
    return this.call(method as 'location', ...(args as unknown as [])) as Promise<never>;
  }

  override run(functionDeclaration: string, args: unknown[]): Promise<unknown> {
    return super.run(functionDeclaration, args).catch((error: unknown) => {
      const capability =
        error instanceof ProbeError ? error.message.split(lacksMark)[1] : undefined;
      throw capability === undefined ? error : lacks(capability);
    });
  }
}

/** The one page of a connection. */
export class LightTab extends WebTab<LightWorld> {
  readonly mouse: Mouse;
  readonly keyboard: Keyboard;
  isClosed = false;
  url = 'about:blank';

  constructor(
    readonly cdp: Cdp,
    readonly frameId: string,
  ) {
    super(frameId);
    ({ mouse: this.mouse, keyboard: this.keyboard } = devicesOf(cdp, (call) =>
      unlessInterrupted(this.mainWorld().then(call), ignore),
    ));
    this.follow();
  }

  screenshot(): Promise<Buffer> {
    return Promise.reject(lacks('pixels'));
  }

  evaluate(expression: string): Promise<unknown> {
    return this.whileStill('', evaluateIn(this.cdp, expression));
  }

  worldOf(frameId: string): LightWorld {
    return this.worlds.get(frameId) ?? new LightWorld(this, this.cdp, frameId);
  }

  protected openMainWorld(): Promise<LightWorld> {
    return Promise.resolve(this.worldOf(this.frameId));
  }

  protected async openFrameWorld(parent: LightWorld, ref: string): Promise<LightWorld> {
    const frameId = await parent.frameIdIn(ref);
    if (!frameId) throw new Interrupted('its frame is still empty');
    return this.worldOf(frameId);
  }

  private follow(): void {
    const { cdp } = this;
    cdp.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
      if (!/samedocument/i.test(navigationType) && /^https?:/.test(url))
        this.beginNavigation(frameId, url);
    });
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.id === this.frameId) this.url = frame.url;
      this.enterDocument(frame.id);
    });
    cdp.on('Page.navigatedWithinDocument', ({ frameId, url }) => {
      if (frameId === this.frameId) this.url = url;
      this.activity.emit();
    });
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.frameDetached', ({ frameId }) => this.forgetFrame(frameId));
  }
}

import type { CDPSession, Frame, Page } from 'playwright-core';
import type { Keyboard, Mouse } from '../web/devices.ts';
import { ignore, Interrupted } from '../web/errors.ts';
import { type ShotOptions, WebTab } from '../web/tab.ts';
import { CdpWorld, worldName } from './world.ts';

// A navigation that a page asks for can come to nothing without a word, as a `mailto:` link does.
const askedForMs = 1000;

interface Wrapping {
  _wrapApiCall: (work: () => Promise<void>, options: { internal: boolean }) => Promise<void>;
}

export class Tab extends WebTab<CdpWorld> {
  /** The address of the document that raised the latest dialog. */
  dialogUrl = '';
  readonly mouse: Mouse;
  readonly keyboard: Keyboard;
  private readonly ownProcesses = new Map<Frame, Promise<CdpWorld | undefined>>();

  constructor(
    id: string,
    readonly page: Page,
  ) {
    super(id);
    const { keyboard, mouse } = page;
    this.mouse = mouse;
    this.keyboard = {
      down: (key) => keyboard.down(key),
      up: (key) => keyboard.up(key),
      press: (chord) => keyboard.press(chord),
      insertText: (text) => keyboard.insertText(text),
      type: async (text) => {
        for (const run of text.match(/[ -~]+|./gsu) ?? []) await this.typeRun(run);
      },
    };
    page.on('close', () => this.activity.emit());
    page.on('crash', () => {
      this.hasCrashed = true;
      this.activity.emit();
    });
  }

  get isClosed(): boolean {
    return this.page.isClosed();
  }

  get url(): string {
    return this.page.url();
  }

  screenshot({ format, fullPage, clip, exact, timeoutMs }: ShotOptions): Promise<Buffer> {
    const look = { caret: exact ? 'hide' : 'initial', scale: 'css' } as const;
    return this.page.screenshot({ type: format, fullPage, clip, timeout: timeoutMs, ...look });
  }

  /**
   * A trace would list each key with a snapshot of the half-filled field, which spells out a secret
   * that redaction can't recognise. Playwright has no public way to keep calls out of a trace.
   */
  override privately(work: () => Promise<void>): Promise<void> {
    return (this.page as unknown as Wrapping)._wrapApiCall(work, { internal: true });
  }

  protected openMainWorld(): Promise<CdpWorld> {
    return this.attach(this.page);
  }

  protected async openFrameWorld(parent: CdpWorld, ref: string): Promise<CdpWorld> {
    const frameId = await parent.frameIdIn(ref);
    if (frameId === undefined) throw new Interrupted('its frame is still empty');
    return this.worlds.get(frameId) ?? this.locate(parent, frameId);
  }

  private async typeRun(run: string): Promise<void> {
    if (/^[ -~]/.test(run)) return this.page.keyboard.type(run);
    // Playwright has keys only for a US keyboard, and would insert any other character with none.
    const { cdp } = await this.mainWorld();
    await cdp.send('Input.dispatchKeyEvent', { type: 'keyDown', key: run, text: run });
    await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', key: run });
  }

  /** Whichever process the frame is in. */
  private async locate(parent: CdpWorld, frameId: string): Promise<CdpWorld> {
    const isLocal = await parent.cdp
      .send('Page.createIsolatedWorld', { frameId, worldName })
      .then(() => true, ignore);
    if (isLocal) return new CdpWorld(this, parent.cdp, frameId);
    for (const frame of this.page.frames().filter((each) => each.parentFrame())) {
      const attached = this.ownProcesses.get(frame) ?? this.attach(frame).catch(ignore);
      this.ownProcesses.set(frame, attached);
      const world = await attached;
      if (!world) this.ownProcesses.delete(frame);
      if (world?.frameId === frameId) return world;
    }
    throw new Interrupted('its frame is still loading');
  }

  private async attach(target: Page | Frame): Promise<CdpWorld> {
    const cdp = await this.page.context().newCDPSession(target);
    this.follow(cdp);
    const [{ targetInfo }] = await Promise.all([
      cdp.send('Target.getTargetInfo'),
      cdp.send('Page.enable'),
    ]);
    cdp.on('close', () => {
      this.ownProcesses.delete(target as Frame);
      for (const [frameId, other] of this.worlds) if (other.cdp === cdp) this.forgetFrame(frameId);
    });
    // A target's id is that of its top frame.
    return new CdpWorld(this, cdp, targetInfo.targetId);
  }

  private follow(cdp: CDPSession): void {
    cdp.on('Page.frameRequestedNavigation', ({ frameId, url, disposition }) => {
      if (disposition === 'currentTab' && /^https?:/.test(url))
        this.beginNavigation(frameId, url, performance.now() + askedForMs);
    });
    cdp.on('Page.frameStartedNavigating', ({ frameId, url, navigationType }) => {
      if (!/samedocument/i.test(navigationType) && /^https?:/.test(url))
        this.beginNavigation(frameId, url);
    });
    cdp.on('Page.frameNavigated', ({ frame }) => this.enterDocument(frame.id));
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.downloadWillBegin', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.frameDetached', ({ frameId }) => this.forgetFrame(frameId));
    cdp.on('Page.javascriptDialogOpening', ({ url }) => (this.dialogUrl = url));
  }
}

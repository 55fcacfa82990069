import type { CDPSession, Frame, Page } from 'playwright-core';
import { ignore, Interrupted } from '../../../base/errors.ts';
import { userContextOf } from '../internals.ts';
import { Tab } from '../tab.ts';
import { withDirectSend } from './direct-send.ts';
import { typeAtOnce } from './keys.ts';
import { CdpWorld, evaluateIn, worldName } from './world.ts';

// A navigation that a page asks for can come to nothing without a word, as a `mailto:` link does.
const askedForMs = 1000;

export class CdpTab extends Tab<CdpWorld> {
  /** The address of the document that raised the latest dialog. */
  private dialogUrl = '';
  private readonly ownProcesses = new Map<Frame, Promise<CdpWorld | undefined>>();
  private isRefreshDue = false;
  private isUsed = false;

  /** `isHidden` says that the browser has no window, in which a person could act. */
  constructor(
    id: string,
    page: Page,
    private readonly isHidden = false,
  ) {
    super(id, page);
    this.keyboard.typeAtOnce = async (text) => typeAtOnce(page, (await this.mainWorld()).cdp, text);
  }

  override get isUnused(): boolean {
    return (
      this.isHidden &&
      !this.isUsed &&
      !this.opener &&
      this.url === 'about:blank' &&
      this.page.context().pages().length === 1
    );
  }

  override beginNavigation(frameId: string, url: string, until?: number): void {
    this.isUsed = true;
    super.beginNavigation(frameId, url, until);
  }

  override get canSkipTime(): boolean {
    const { page } = this;
    // Any other document has clocks of its own. A blank one, as editors make, is run by the page's scripts.
    const hasOthers = page
      .frames()
      .some((frame) => frame.parentFrame() && frame.url() !== 'about:blank');
    return this.isHidden && !hasOthers && page.context().pages().length === 1;
  }

  override async isAlone(): Promise<boolean> {
    const { page } = this;
    if (!this.isHidden || this.isRefreshDue || page.frames().length + page.workers().length > 1)
      return false;
    const { cdp } = await this.mainWorld();
    const ownId = userContextOf(page.context());
    const { targetInfos } = await cdp.send('Target.getTargets');
    return targetInfos.filter(({ browserContextId }) => browserContextId === ownId).length === 1;
  }

  async evaluate(expression: string): Promise<unknown> {
    this.isUsed = true;
    return this.whileStill('', evaluateIn((await this.mainWorld()).cdp, expression));
  }

  async addressInHistory(delta: -1 | 1): Promise<string | undefined> {
    const { cdp } = await this.mainWorld();
    const { currentIndex, entries } = await cdp.send('Page.getNavigationHistory');
    return entries[currentIndex + delta]?.url;
  }

  async forgetHistory(): Promise<void> {
    await (await this.mainWorld()).cdp.send('Page.resetNavigationHistory');
  }

  /** Playwright names a dialog's tab but not its frame, which our own session is told. */
  async dialogOrigin(): Promise<string> {
    await this.mainWorld()
      .then(({ cdp }) => cdp.send('Target.getTargetInfo'))
      .catch(ignore);
    return URL.parse(this.dialogUrl)?.origin ?? 'null';
  }

  protected openMainWorld(): Promise<CdpWorld> {
    return this.attach(this.page);
  }

  protected async openFrameWorld(parent: CdpWorld, ref: string): Promise<CdpWorld> {
    const frameId = await parent.frameIdIn(ref);
    if (frameId === undefined) throw new Interrupted('its frame is still empty');
    return this.worlds.get(frameId) ?? this.locate(parent, frameId);
  }

  protected async typeForeign(key: string): Promise<void> {
    const { cdp } = await this.mainWorld();
    await cdp.send('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
    await cdp.send('Input.dispatchKeyEvent', { type: 'keyUp', key });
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
    const cdp = withDirectSend(await this.page.context().newCDPSession(target));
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
    cdp.on(
      'Page.frameScheduledNavigation',
      ({ reason }) => (this.isRefreshDue ||= reason.endsWith('Refresh')),
    );
    cdp.on('Page.frameNavigated', ({ frame }) => this.enterDocument(frame.id));
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.downloadWillBegin', ({ frameId }) => this.endNavigation(frameId));
    cdp.on('Page.frameDetached', ({ frameId }) => this.forgetFrame(frameId));
    cdp.on('Page.javascriptDialogOpening', ({ url }) => (this.dialogUrl = url));
  }
}

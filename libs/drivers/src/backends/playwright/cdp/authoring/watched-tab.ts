import { authoringSource, type PageMessage, reportBinding } from '@matinee/probe';
import type { CDPSession, Frame, Page } from 'playwright-core';
import { ignore } from '../../../../base/errors.ts';
import { type Report, WatchedTab } from '../../../../web/authoring/watched-tab.ts';
import type { CdpTab } from '../tab.ts';
import { CdpDocument } from './document.ts';
import { watchUserNavigation } from './user-navigation.ts';

const worldName = 'matinee-authoring';

/** Keeps the authoring script in every document of a tab, whichever process it is in. */
export class CdpWatchedTab extends WatchedTab<CdpDocument> {
  private readonly parents = new Map<string, string>();
  private readonly ownProcesses = new Map<Frame, Promise<void>>();
  private readonly attached: Promise<void>;
  private topFrameId?: string;

  constructor(
    override readonly tab: CdpTab,
    report: Report,
  ) {
    super(tab, report);
    this.attached = Promise.all([tab.mainWorld(), this.attach(tab.page)]).then(ignore, ignore);
    for (const frame of tab.page.frames()) this.attachFrame(frame);
    tab.page.on('framenavigated', (frame) => this.attachFrame(frame));
    tab.page.on('framedetached', (frame) => this.ownProcesses.delete(frame));
  }

  get top(): CdpDocument | undefined {
    return this.documents.get(this.topFrameId ?? '');
  }

  async ready(): Promise<void> {
    await Promise.all([this.attached, ...this.ownProcesses.values()]);
  }

  /** Only a frame in a process of its own has a session. Asking for any other fails. */
  private attachFrame(frame: Frame): void {
    if (!frame.parentFrame() || this.ownProcesses.has(frame)) return;
    this.ownProcesses.set(
      frame,
      this.attach(frame).catch(() => void this.ownProcesses.delete(frame)),
    );
  }

  private async attach(target: Page | Frame): Promise<void> {
    const cdp = await this.tab.page.context().newCDPSession(target);
    cdp.on('close', () => this.ownProcesses.delete(target as Frame));
    this.followDocuments(cdp);
    if (target === this.tab.page) {
      // A target's id is that of its top frame.
      this.topFrameId = (await cdp.send('Target.getTargetInfo')).targetInfo.targetId;
      this.followBrowser(cdp, this.topFrameId);
    }
    const [{ frameTree }] = await Promise.all([
      cdp.send('Page.getFrameTree'),
      cdp.send('Page.enable', { enableFileChooserOpenedEvent: true }),
      cdp.send('Runtime.enable'),
      cdp.send('Runtime.addBinding', { name: reportBinding, executionContextName: worldName }),
      cdp.send('Page.addScriptToEvaluateOnNewDocument', {
        source: authoringSource,
        worldName,
        runImmediately: true,
      }),
    ]);
    const trees = [frameTree];
    for (const { frame, childFrames = [] } of trees) {
      if (frame.parentId) this.parents.set(frame.id, frame.parentId);
      trees.push(...childFrames);
    }
  }

  private followDocuments(cdp: CDPSession): void {
    const forget = (isGone: (contextId: number) => boolean): void => {
      for (const [frameId, each] of this.documents)
        if (each.cdp === cdp && isGone(each.context.id)) this.documents.delete(frameId);
    };
    const withContext = (id: number): CdpDocument | undefined =>
      [...this.documents.values()].find((each) => each.cdp === cdp && each.context.id === id);

    cdp.on('Page.frameAttached', ({ frameId, parentFrameId }) =>
      this.parents.set(frameId, parentFrameId),
    );
    cdp.on('Runtime.executionContextCreated', ({ context: { id, name, auxData } }) => {
      const frameId = auxData?.frameId;
      if (name !== worldName || frameId === undefined) return;
      const parent = (): CdpDocument | 'none' | undefined =>
        frameId === this.topFrameId ? 'none' : this.documents.get(this.parents.get(frameId) ?? '');
      this.documents.set(frameId, new CdpDocument(this.tab, cdp, { id, frameId }, parent));
    });
    cdp.on('Runtime.executionContextDestroyed', ({ executionContextId }) =>
      forget((id) => id === executionContextId),
    );
    cdp.on('Runtime.executionContextsCleared', () => forget(() => true));
    cdp.on('close', () => forget(() => true));
    cdp.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      const from = name === reportBinding ? withContext(executionContextId) : undefined;
      if (from) this.receive(from, JSON.parse(payload) as PageMessage);
    });
    cdp.on('Page.fileChooserOpened', ({ frameId, backendNodeId }) => {
      if (backendNodeId)
        this.documents.get(frameId)?.callWithNode('watchFileInput', backendNodeId).catch(ignore);
    });
  }

  private followBrowser(cdp: CDPSession, frameId: string): void {
    const tab = this.tab.id;
    let dialog = '';
    cdp.on('Page.javascriptDialogOpening', ({ type }) => (dialog = type));
    cdp.on('Page.javascriptDialogClosed', ({ result: accept, userInput: text }) => {
      this.lastInputAt = performance.now();
      this.report({ tab, kind: 'answered', dialog, accept, text });
    });
    let from = '';
    cdp.on('Page.frameStartedNavigating', () => (from = this.tab.page.url()));
    watchUserNavigation(
      cdp,
      frameId,
      () => this.lastInputAt,
      (navigation) =>
        this.report(navigation.then((to) => to && { tab, kind: 'steered', to, from })),
    );
  }
}

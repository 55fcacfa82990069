import { authoringSource, type PageMessage, reportBinding } from '@matinee/probe';
import type { Act, Gesture, Observation } from '@matinee/replay';
import type { Step, Target } from '@matinee/steps';
import type { CDPSession, Frame, Page } from 'playwright-core';
import { ignore } from '../errors.ts';
import type { Tab } from '../tab.ts';
import { boxInTab, inFrame, PageDocument, type Seat } from './document.ts';
import { watchSteering } from './steering.ts';

const worldName = 'matinee-authoring';

/** Takes observations in the order in which they happened, though some are not complete yet. */
export type Report = (observation: Promise<Observation | undefined> | Observation) => void;

function stepInTab(step: Step, seat: Seat): Step {
  if (!seat.frame) return step;
  const fields: Record<string, unknown> = { ...step };
  // With no target, a scroll would move the tab's own page.
  if (step.type === 'scroll') fields.target ??= { css: 'html' };
  for (const name of ['target', 'to', 'until']) {
    const target = fields[name] as Target | undefined;
    if (typeof target === 'object') fields[name] = inFrame(target, seat);
  }
  return fields as Step;
}

function gestureInTab(gesture: Gesture, seat: Seat): Gesture {
  const actInTab = (act: Act): Act => ({
    ...act,
    step: stepInTab(act.step, seat),
    before: act.before?.map((step) => stepInTab(step, seat)),
  });
  if ('act' in gesture && gesture.act) return { ...gesture, act: actInTab(gesture.act) };
  if (gesture.kind === 'files' && gesture.target)
    return { ...gesture, target: inFrame(gesture.target, seat) };
  if (gesture.kind !== 'picker' || !gesture.picker) return gesture;
  return { ...gesture, picker: { ...gesture.picker, box: boxInTab(gesture.picker.box, seat) } };
}

/** Keeps the authoring script in every document of a tab, whichever process it is in. */
export class WatchedTab {
  /** By the id of their frame. */
  readonly documents = new Map<string, PageDocument>();
  private readonly parents = new Map<string, string>();
  private readonly ownProcesses = new Map<Frame, Promise<void>>();
  private readonly attached: Promise<void>;
  private topFrameId?: string;
  private lastInputAt = -Infinity;

  constructor(
    readonly tab: Tab,
    private readonly report: Report,
  ) {
    this.attached = Promise.all([tab.mainWorld(), this.attach(tab.page)]).then(ignore, ignore);
    for (const frame of tab.page.frames()) this.attachFrame(frame);
    tab.page.on('framenavigated', (frame) => this.attachFrame(frame));
    tab.page.on('framedetached', (frame) => this.ownProcesses.delete(frame));
  }

  get top(): PageDocument | undefined {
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
    const withContext = (id: number): PageDocument | undefined =>
      [...this.documents.values()].find((each) => each.cdp === cdp && each.context.id === id);

    cdp.on('Page.frameAttached', ({ frameId, parentFrameId }) =>
      this.parents.set(frameId, parentFrameId),
    );
    cdp.on('Runtime.executionContextCreated', ({ context: { id, name, auxData } }) => {
      const frameId = auxData?.frameId;
      if (name !== worldName || frameId === undefined) return;
      const parent = (): PageDocument | 'none' | undefined =>
        frameId === this.topFrameId ? 'none' : this.documents.get(this.parents.get(frameId) ?? '');
      this.documents.set(frameId, new PageDocument(this.tab, cdp, { id, frameId }, parent));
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
    watchSteering(
      cdp,
      frameId,
      () => this.lastInputAt,
      (steer) => this.report(steer.then((to) => to && { tab, kind: 'steered', to, from })),
    );
  }

  private receive(from: PageDocument, message: PageMessage): void {
    const tab = this.tab.id;
    if (message.kind === 'entered') return void from.findSeat();
    if (message.kind === 'titled') return this.report({ ...message, tab });
    this.lastInputAt = performance.now();
    const url = this.tab.page.url();
    if (message.kind === 'sighted') return this.report({ ...message, tab, url });
    const lost: Gesture = { kind: 'notice', text: "Input wasn't recorded: its frame had gone." };
    this.report(
      from
        .knownSeat()
        .then((seat) => ({ ...(seat ? gestureInTab(message, seat) : lost), tab, url })),
    );
  }
}

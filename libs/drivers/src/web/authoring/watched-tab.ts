import type { PageMessage } from '@matinee/probe';
import type { Act, Gesture, Observation } from '@matinee/replay';
import type { Step, Target } from '@matinee/steps';
import { boxInTab } from '../placement.ts';
import type { WebTab } from '../tab.ts';
import { type AuthoringDocument, inFrame, type FramePosition } from './document.ts';

/** Takes observations in the order in which they happened, though some are not complete yet. */
export type Report = (observation: Promise<Observation | undefined> | Observation) => void;

function stepInTab(step: Step, position: FramePosition): Step {
  if (!position.frame) return step;
  const fields: Record<string, unknown> = { ...step };
  // With no target, a scroll would move the tab's own page.
  if (step.type === 'scroll') fields.target ??= { css: 'html' };
  for (const name of ['target', 'to', 'until']) {
    const target = fields[name] as Target | undefined;
    if (typeof target === 'object') fields[name] = inFrame(target, position);
  }
  return fields as Step;
}

function gestureInTab(gesture: Gesture, position: FramePosition): Gesture {
  const actInTab = (act: Act): Act => ({
    ...act,
    step: stepInTab(act.step, position),
    before: act.before?.map((step) => stepInTab(step, position)),
  });
  if ('act' in gesture && gesture.act) return { ...gesture, act: actInTab(gesture.act) };
  if (gesture.kind === 'files' && gesture.target)
    return { ...gesture, target: inFrame(gesture.target, position) };
  if (gesture.kind !== 'picker' || !gesture.picker) return gesture;
  return { ...gesture, picker: { ...gesture.picker, box: boxInTab(gesture.picker.box, position) } };
}

/** Keeps the authoring script in every document of a tab. */
export abstract class WatchedTab<Document extends AuthoringDocument = AuthoringDocument> {
  /** By the id of their frame. */
  readonly documents = new Map<string, Document>();
  protected lastInputAt = -Infinity;

  constructor(
    readonly tab: WebTab,
    protected readonly report: Report,
  ) {}

  abstract get top(): Document | undefined;
  /** Resolves once every open document has the script. */
  abstract ready(): Promise<void>;

  /** Takes what a document gave to `reportBinding`. */
  protected receive(from: Document, message: PageMessage): void {
    const tab = this.tab.id;
    if (message.kind === 'entered') return void from.findPosition();
    if (message.kind === 'titled') return this.report({ ...message, tab });
    this.lastInputAt = performance.now();
    const url = this.tab.url;
    if (message.kind === 'sighted') return this.report({ ...message, tab, url });
    const lost: Gesture = { kind: 'notice', text: "Input wasn't recorded: its frame had gone." };
    this.report(
      from
        .knownPosition()
        .then((position) => ({ ...(position ? gestureInTab(message, position) : lost), tab, url })),
    );
  }
}

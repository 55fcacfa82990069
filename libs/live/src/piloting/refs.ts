import type { NamedElement } from '@matinee/replay';
import type { Step, Target } from '@matinee/steps';
import type { LiveDriver } from '../engine.ts';
import { type Aim, type AimedStep, refIn, stepWith } from '../protocol/piloting.ts';
import { asTemplates } from '../texts.ts';

const maxRefs = 50_000;

/** Short names for a page's handles. A number is given once in a session, whatever the tab or frame. */
export class Refs {
  private readonly byHandle = new Map<string, string>();
  private readonly handles = new Map<string, string>();
  private count = 0;

  constructor(private readonly driver: LiveDriver) {}

  readonly of = (handle: string): string => {
    const ref = this.byHandle.get(handle) ?? `e${(this.count += 1)}`;
    this.byHandle.set(handle, ref);
    this.handles.delete(ref);
    this.handles.set(ref, handle);
    for (const [oldest, itsHandle] of this.handles) {
      if (this.handles.size <= maxRefs) break;
      this.handles.delete(oldest);
      this.byHandle.delete(itsHandle);
    }
    return ref;
  };

  handleOf(ref: string): string {
    const handle = this.handles.get(ref);
    if (handle === undefined) throw new Error(`No element is known as ${ref}. Take a snapshot.`);
    return handle;
  }

  async element(ref: string): Promise<NamedElement> {
    const element = await this.driver.authoring.recall(this.handleOf(ref));
    if (element === 'gone')
      throw new Error(`${ref} is no longer in this tab. Take a snapshot, or name it in words.`);
    if (element === 'changed')
      throw new Error(`${ref} has another name or is in another row now. Take a snapshot.`);
    return element;
  }

  async target(aim: Aim): Promise<Target> {
    const ref = refIn(aim);
    return ref === undefined ? (aim as Target) : asTemplates((await this.element(ref)).target);
  }

  /** The step as it can be recorded, with a lasting target for each ref. */
  async durable(step: AimedStep): Promise<Step> {
    const used = new Set<string>();
    const { type } = stepWith(step, (ref) => (used.add(ref), ref));
    // A target that rests on the very text that is checked could only ever pass or be missing.
    const readsText = /^(assertText|extract)$/.test(type);
    const targets = new Map<string, Target>();
    for (const ref of used) {
      const { target, anchor = target } = await this.element(ref);
      targets.set(ref, asTemplates(readsText ? anchor : target));
    }
    return stepWith(step, (ref) => targets.get(ref) ?? ref);
  }
}

import { collapse } from '@matinee/basics';
import { type Fingerprint, isSameTarget } from '@matinee/heal';
import type { SessionTexts, Variables } from '@matinee/replay';
import { expandAll, namesUsedBy, type Step, type Target } from '@matinee/steps';
import { type RunValue, stepWithVariables, targetWithVariables } from './templates.ts';

const maxLength = 200;
const maxTyped = 50;
/** An amount, a measure, a date or a time: a page has these twice by chance, and a test expects them. */
const quantity = /^\P{L}*\d[.,:/]\d\P{L}*$|^\d{4}-\d\d-\d\d$|\p{Sc}|%$|^[\d.,]+ \p{L}+$/u;
/** A number, a code, a mail address, a link or a long slug. */
const identifier = /\d{3}|\d\p{L}+\d|\S@\S|^https?:|^(?=.*[-_\d])\S{12,}$/u;

// Another run may well have the same value for these, so they don't set a record apart.
const day = /^date\.(today|tomorrow|yesterday)/;
const personName = /^random\.(name|firstName|lastName)/;

/** Whether a text names one record, as an order number does, and "Paid" or "3" doesn't. */
const isIdentifier = (text: string): boolean =>
  text.length >= 5 && text.length <= maxLength && identifier.test(text) && !quantity.test(text);

/** The values that the session's steps generated or extracted, which the next run won't have. */
export class RunValues {
  private generated = new Map<string, string>();
  /** What each variable that a step set was last seen to hold. */
  private seen = new Map<string, string>();
  private readonly extracted = new Map<string, string>();
  private readonly typed = new Map<string, string>();
  /** Where variables were extracted from, since the last step that could change the page. */
  private readonly sources = new Map<string, Target>();

  constructor(private readonly onChange: (texts: SessionTexts) => void) {}

  get all(): RunValue[] {
    // Of two with the same text the generated one wins, as it is set wherever a step is moved to.
    return [...this.generated, ...this.extracted].map(([name, text]) => ({ name, text }));
  }

  /** Called after steps have run. A replay lacks what an unrecorded one extracted. */
  learn(variables: Variables, areRecorded: boolean): void {
    const set = variables.setBySteps();
    for (const [name, text] of set) {
      if (this.seen.get(name) === text) continue;
      this.extracted.delete(name);
      if (areRecorded && isIdentifier(text)) this.extracted.set(name, text);
    }
    this.seen = set;
    this.generated = new Map(variables.generated);
    this.tell();
  }

  /** A step's value grows key by key, and only its last form counts. */
  noteTyped(stepKey: string, text: string): void {
    if (text.length > maxLength) return;
    this.typed.set(stepKey, collapse(text));
    this.tell();
  }

  private tell(): void {
    const textsOf = (fits: (name: string) => boolean): string[] =>
      this.all.filter(({ name }) => fits(name)).map(({ text }) => text);
    this.onChange({
      values: textsOf((name) => !day.test(name) && !personName.test(name)),
      typed: [
        ...textsOf((name) => personName.test(name)),
        ...[...this.typed.values()].slice(-maxTyped),
      ],
    });
  }

  /** Called for each step that joins the recording. */
  follow(step: Step): void {
    if (step.type === 'extract') {
      this.seen.delete(step.as);
      if (step.target !== undefined) this.sources.set(step.as, step.target);
    } else if (!step.type.startsWith('assert')) this.sources.clear();
  }

  /** The values that a step may name. Checking an element against what was just read from it can't fail. */
  usableIn(step: Step): RunValue[] {
    const checked = step.type.startsWith('assert') && 'target' in step ? step.target : undefined;
    return this.all.filter(({ name }) => {
      const source = this.sources.get(name);
      return checked === undefined || source === undefined || !isSameTarget(source, checked);
    });
  }

  nameIn(step: Step): Step {
    return stepWithVariables(step, this.usableIn(step));
  }

  nameInTarget<Given extends Target>(target: Given): Given {
    return targetWithVariables(target, this.all);
  }

  areIn(target: Target): boolean {
    return !isSameTarget(this.nameInTarget(target), target);
  }

  /** A fingerprint belongs to its target as that is written, and says what the variables stood for. */
  nameInFingerprint(fingerprint: Fingerprint): Fingerprint {
    const target = this.nameInTarget(fingerprint.target);
    if (isSameTarget(target, fingerprint.target)) return fingerprint;
    const names = namesUsedBy((lookup) => expandAll(target, lookup));
    const used = this.all.filter(({ name }) => names.includes(name));
    const values = Object.fromEntries(used.map(({ name, text }) => [name, text]));
    return { ...fingerprint, target, values: { ...fingerprint.values, ...values } };
  }
}

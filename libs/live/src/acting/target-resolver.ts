import { type NamedElement, nearMissesOf } from '@matinee/replay';
import { describeTarget, type Step, type Target, type TargetQuery } from '@matinee/steps';
import { targetToSee, withNumbersOf } from '../checked-targets.ts';
import type { SessionContext } from '../context.ts';
import { poll } from '../live-driver.ts';
import { type AimedStep, stepWith } from '../protocol/index.ts';
import { asTemplates } from '../texts.ts';

/** Turns a ref, a point or a few words into a target as lasting as a recording's. */
export class TargetResolver {
  constructor(
    private readonly context: SessionContext,
    private readonly expand: (target: Target) => Target,
  ) {}

  async resolveRefs(step: Step | AimedStep): Promise<Step> {
    const targets = new Map<string, Target>();
    stepWith(step, (ref) => (targets.set(ref, ref), ref));
    for (const ref of targets.keys())
      targets.set(ref, this.targetFor(step.type, await this.context.refs.element(ref)));
    return stepWith(step, (ref) => targets.get(ref) ?? ref);
  }

  /** Resolves a `target` that is a point or words. Any other is left as it is. */
  async resolveTarget(step: Step, timeoutMs: number): Promise<Step> {
    const { type } = step;
    const target = 'target' in step ? step.target : undefined;
    if (typeof target === 'string')
      return { ...step, target: await this.targetCalled(target, type, timeoutMs) } as Step;
    if (!target?.point) return step;
    const element = await this.context.driver.authoring.elementAt(target.point);
    if (!element) throw new Error(`There is no element at ${target.point.x}, ${target.point.y}`);
    const position = /^(click|hover)$/.test(type) ? element.position : undefined;
    return {
      ...step,
      target: this.targetFor(type, element),
      ...(position && { position }),
    } as Step;
  }

  /** Waits for the one element that a target, or a control's label, names. */
  async element(target: Target, timeoutMs: number): Promise<NamedElement> {
    const { driver } = this.context;
    const wanted = this.expand(target);
    let problem: string | undefined;
    const only = await poll(driver, timeoutMs, async () => {
      const controls =
        typeof wanted === 'string' ? await driver.authoring.controlsCalled(wanted) : [];
      if (controls.length === 1) return controls[0];
      const found = await driver.find(wanted);
      const [match, another] = found.state === 'found' ? found.visible : [];
      if (controls.length > 1)
        problem = `it fits ${controls.map((each) => describeTarget(each.target)).join(', and ')}`;
      else if (match && another) problem = `it fits ${match.preview} and ${another.preview}`;
      else if (match) return driver.authoring.describe(wanted, match.box);
      else if (found.state === 'lost') problem = `its ${found.part} doesn't show exactly once`;
      return undefined;
    });
    if (only) return only;
    problem ??= await this.whyMissing(wanted);
    throw new Error(`Expected one element for ${describeTarget(target)}, but ${problem}`);
  }

  private async whyMissing(wanted: Target): Promise<string> {
    const { driver, secrets } = this.context;
    const holdsSecret = describeTarget(secrets.hideAll(wanted)) !== describeTarget(wanted);
    const hints = await nearMissesOf(driver, wanted, holdsSecret);
    return ['nothing that shows matches it', ...hints].join('. ');
  }

  private targetFor(type: string, element: NamedElement): Target {
    const { target, anchor = target } = element;
    if (type === 'assertVisible') return asTemplates(targetToSee(element, this.context.values));
    // A target that rests on the very text that is checked could only ever pass or be missing.
    return asTemplates(/^(assertText|extract)$/.test(type) ? anchor : target);
  }

  /** Words that should be gone mean every row, and not only the one that has them now. */
  private async anywhere(target: TargetQuery): Promise<TargetQuery> {
    if (target.scope === undefined || target.nth !== undefined) return target;
    const unscoped = { ...target, scope: undefined };
    const found = await this.context.driver.find(unscoped);
    return found.state === 'found' && found.visibleTotal === 1 ? unscoped : target;
  }

  private async targetCalled(words: string, type: string, timeoutMs: number): Promise<Target> {
    if (!type.startsWith('assert'))
      return words.includes('{{')
        ? words
        : this.targetFor(type, await this.element(words, timeoutMs));
    // An assertion keeps the caller's own words, since what they name may be absent, or still to come.
    const { driver } = this.context;
    const [control, another] =
      type === 'assertCount' ? [] : await driver.authoring.controlsCalled(words);
    if (control && !another) {
      const target = withNumbersOf(words, control);
      return asTemplates(type === 'assertHidden' ? await this.anywhere(target) : target);
    }
    const finds = async (target: Target): Promise<boolean> => {
      const found = await driver.find(target);
      return found.state === 'found' && found.total > 0;
    };
    // A test reads `ul li` as text, and would then find it absent from any page.
    if (/^[a-z][a-z\d-]*( [a-z][a-z\d-]*)*$/.test(words))
      return !(await finds(words)) && (await finds({ css: words })) ? { css: words } : words;
    if (/^assert(Count|Hidden)$/.test(type) || !/^[#.][A-Za-z_][\w-]*$/.test(words)) return words;
    return (await finds({ text: words })) ? words : { css: words };
  }
}

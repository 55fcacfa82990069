import {
  changeOf,
  describeTraits,
  type Fingerprint,
  fingerprintOf,
  ownTest,
  type Slot,
  slotsOfStep,
  variablesIn,
} from '@matinee/heal';
import type { Heal, StepResult } from '@matinee/results';
import { describeUnseen, describeTarget, expandAll, type Step, type Target } from '@matinee/steps';
import type { UiElement } from '../driver/element.ts';
import { adviceMs } from '../model.ts';
import type { StepContext } from '../steps/context.ts';
import type { FingerprintMemory } from './memory.ts';
import { type Consult, searchFor } from './search.ts';

export interface HealerOptions {
  memory: FingerprintMemory;
  /** The test or sub-flow that holds the step. */
  source: string;
  key: string;
  /** What the step, or else the nearest step around it, says about healing. */
  isAllowed: boolean;
  report: (change: Partial<StepResult>) => void;
}

/** Fingerprints and heals the targets of one step. Its methods take targets that are expanded. */
export class StepHealer {
  private readonly slots: Slot[];
  private readonly standIns = new Map<string, Target>();
  private readonly noticed = new Set<Slot>();
  private readonly heals: Heal[] = [];

  constructor(
    private readonly step: Step,
    private readonly context: StepContext,
    private readonly options: HealerOptions,
  ) {
    this.slots = slotsOfStep(step, options.key);
  }

  /** The target that is in use: a healed one stays so for the rest of its step. */
  current(target: Target): Target {
    return this.standIns.get(JSON.stringify(target)) ?? target;
  }

  /** Called before each action. With a fingerprint at hand, it asks nothing of the page. */
  async notice(target: Target, element: UiElement): Promise<void> {
    const { memory, source, isAllowed } = this.options;
    const { driver, variables, note } = this.context;
    const slot = this.slotOf(target);
    if (!slot || this.noticed.has(slot) || this.current(target) !== target) return;
    this.noticed.add(slot);
    const fingerprint = memory.recall(source, slot);
    if (fingerprint) {
      const { role, name, text, control } = element;
      const label = name || (control ? undefined : text);
      const change = changeOf(fingerprint, { role, label });
      return change === undefined ? undefined : note(change);
    }
    if (!isAllowed || variables.secretsIn(slot.target).length > 0) return;
    const sighting =
      memory.claim(source, slot) && (await driver.recognition?.sight(element, target));
    if (!sighting) return;
    const values = variablesIn(slot.target).map((name) => [name, variables.lookup(name)] as const);
    const named = values.length > 0 ? Object.fromEntries(values) : undefined;
    memory.keep(source, fingerprintOf(slot, sighting, named));
  }

  /** Called when a step's time is up. Says whether there is now a target to try again with. */
  async heal(target: Target): Promise<boolean> {
    const { memory, source, isAllowed, report } = this.options;
    const slot = this.slotOf(target);
    const fingerprint: Fingerprint | undefined = slot && memory.recall(source, slot);
    if (!fingerprint || !isAllowed || this.current(target) !== target) return false;
    const outcome = await searchFor(
      fingerprint,
      target,
      this.context,
      memory.may.heal,
      this.consult,
    );
    if (outcome.kind === 'present' || outcome.kind === 'arrived') return outcome.kind === 'arrived';

    const subject = {
      field: fingerprint.field,
      ai: outcome.ai,
      subflow: source === ownTest ? undefined : source,
      before: { description: describeTraits(fingerprint.element), target: fingerprint.target },
    };
    if (outcome.kind === 'refused') {
      report({ healRefusal: { ...subject, reason: outcome.reason, nearest: outcome.nearest } });
      return false;
    }
    this.standIns.set(JSON.stringify(target), this.expand(outcome.after.target));
    this.heals.push({ ...subject, after: outcome.after });
    const healedWith = this.heals.map(({ after }) => describeTarget(after.target)).join(' and ');
    report({ healedWith, heals: [...this.heals] });
    return true;
  }

  private get consult(): Consult | undefined {
    const { modelClient, deadline } = this.context;
    if (!modelClient?.mayHeal) return undefined;
    return (lost, candidates) => {
      deadline.allow(adviceMs);
      const { step } = this;
      return modelClient.choose({
        step: describeUnseen(step),
        intent: step.intent,
        lost,
        candidates,
      });
    };
  }

  private expand(target: Target): Target {
    return expandAll(target, this.context.variables.lookup);
  }

  private slotOf(target: Target): Slot | undefined {
    const wanted = JSON.stringify(target);
    return this.slots.find((slot) => JSON.stringify(this.expand(slot.target)) === wanted);
  }
}

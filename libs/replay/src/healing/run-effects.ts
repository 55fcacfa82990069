import { type Demand, type Effect, type Fingerprint, hasSmallIds, type Surroundings } from '@matinee/heal';
import { catalogue, expandStep, namesUsedBy } from '@matinee/steps';
import type { LateFailure } from '../step-record.ts';
import type { StepContext } from '../steps/context.ts';
import { isWrite } from '../traffic-log.ts';
import { EffectTaker } from './effect-taker.ts';
import { Trial } from './trial.ts';

const maxValues = 200;

/** The effects of one run's steps: those that it takes, and the one that it is holding a step to. */
export class RunEffects {
  /** A heal rests on what a control showed, and no write has borne it out yet. */
  isUnconfirmed = false;
  private readonly takers: EffectTaker[] = [];
  private readonly verdicts: (() => LateFailure | undefined)[] = [];
  private readonly values = new Set<string>();
  private around?: Omit<Surroundings, 'values'>;
  /** A step may have made records without the page. */
  private hasPrepared = false;
  private trial?: Trial;
  private latest?: StepContext['record'];

  /** Call it before each action. What follows is no longer the effect of the one before. */
  async beforeAction({ record, variables, trafficLog }: StepContext): Promise<void> {
    if (record === this.latest) return;
    this.latest = record;
    const { step } = record;
    this.hasPrepared ||= step.type === 'request';
    await this.stopWatching();
    // After a refusal, the page may send no write until someone uses it again.
    if (!this.trial?.objection || catalogue[step.type].group === 'action') await this.trial?.end();

    this.around = { baseUrl: variables.baseUrl, isOwnSite: (url) => trafficLog.sites.has(url) };
    const names = namesUsedBy((lookup) => expandStep(step, lookup));
    const typed = step.type === 'fill' || step.type === 'type' ? step : undefined;
    for (const value of [
      ...names.filter((name) => name !== 'baseUrl').map(variables.lookup),
      (typed && expandStep(typed, variables.lookup).value) ?? '',
    ])
      if (this.values.size < maxValues) this.values.add(value);
  }

  async stopWatching(): Promise<void> {
    await this.takers.at(-1)?.stop();
  }

  /** Gives a fingerprint the effect of the step that is about to act, once the run has passed. */
  async take(context: StepContext, fingerprint: Fingerprint, wasSlow: boolean): Promise<void> {
    const { trafficLog } = context;
    const { latest } = trafficLog.actions;
    if (!latest) return;
    if (this.takers.at(-1)?.action !== latest) {
      const seen = await context.driver.recognition?.effects?.observe({ panels: 'mark' });
      const isAtWork = Boolean(seen?.timerAgesMs.length) || trafficLog.hasOpenWrite;
      const unfinished = isAtWork ? trafficLog.actions.at(latest.at - 0.001) : undefined;
      this.takers.push(new EffectTaker(context, latest, { wasSlow, unfinished }));
    }
    this.takers.at(-1)?.fingerprints.push(fingerprint);
  }

  /** The steps that sent what they mustn't after they had passed. */
  get lateFailures(): LateFailure[] {
    return this.verdicts.flatMap((verdict) => verdict() ?? []);
  }

  async hold(
    context: StepContext,
    effect: Effect,
    demand: Demand,
    verdict: () => LateFailure | undefined,
  ): Promise<Trial> {
    this.verdicts.push(verdict);
    const mayBeNew = this.hasPrepared || context.trafficLog.requests.some(isWrite);
    const isExact = demand === 'whole' && !mayBeNew && hasSmallIds(effect);
    this.trial = new Trial(context, effect, isExact ? 'exact' : demand, this.surroundings);
    await this.trial.start();
    return this.trial;
  }

  /** Call it when a run has passed. A write that came late is known only then. */
  fillIn(): void {
    const { takers, surroundings } = this;
    for (const taker of takers) {
      const effect = taker.effect(surroundings, takers);
      for (const fingerprint of taker.fingerprints) fingerprint.effect = effect;
    }
  }

  private get surroundings(): Surroundings {
    return { isOwnSite: () => true, ...this.around, values: [...this.values] };
  }
}

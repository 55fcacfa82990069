import { setImmediate } from 'node:timers/promises';
import { messageOf } from '@matinee/basics';
import { ownTest } from '@matinee/heal';
import { pendingStep, type StepPlace, type StepResult, type Verdict } from '@matinee/results';
import {
  catalogue,
  defaults,
  describeStep,
  describeTarget,
  expandAll,
  type Phase,
  type Step,
  stepKeys,
  type StepOf,
  type StorageState,
  type Target,
  type Test,
} from '@matinee/steps';
import { DialogAnswers, DialogDesk } from './dialogs.ts';
import { AppFault, type Driver, Unsupported } from './driver/driver.ts';
import type { Echoes } from './echoes.ts';
import { Cancellation, SoftFailure, StepFailure } from './failure.ts';
import type { FingerprintMemory } from './healing/memory.ts';
import { StepHealer } from './healing/step-healer.ts';
import type { NamedFile } from './job.ts';
import { Journal } from './journal.ts';
import type { Adviser } from './model.ts';
import { Patience } from './patience.ts';
import { needsPixels, withPixels } from './stand-in.ts';
import { combineEndings, type Ending, stopsSteps, verdictOf } from './step-verdict.ts';
import { aftermath } from './steps/aftermath.ts';
import { timeFor } from './steps/checks.ts';
import type { Overlay, StepContext } from './steps/context.ts';
import { isStillShowing } from './steps/loop.ts';
import { perform, type PlainStep } from './steps/perform.ts';
import type { Variables } from './variables.ts';
import { compareNothing } from './visual/checkpoint.ts';
import type { DoneStep } from './visual/visual-checks.ts';

export interface RunnerOptions {
  variables: Variables;
  readFile: (reference: string) => Promise<NamedFile>;
  subflows?: Record<string, Test>;
  storageStates?: Record<string, StorageState>;
  /** The default for each step. */
  timeoutMs?: number;
  overlays?: Overlay[];
  /** Every step that may run, where that is known. Only what they need is then kept. */
  upcoming?: Step[];
  fingerprints?: FingerprintMemory;
  adviser?: Adviser;
  echoes?: Echoes;
  /** The zero of each step's `startMs`, on the clock of `performance.now()`. */
  startedAt?: number;
  /** Takes each change to a step's result. */
  onStep?: (place: StepPlace, change: Partial<StepResult>) => void;
  /** Awaited once a step that holds no others has worked. A rejection fails the step. */
  compareScreen?: (done: DoneStep) => Promise<void>;
  /** Awaited around each step that holds no others. Neither may reject. */
  beforeStep?: (place: StepPlace, result: StepResult) => Promise<void>;
  afterStep?: (place: StepPlace, result: StepResult) => Promise<void>;
}

export interface StepsOutcome {
  status: Verdict;
  /** The cause, in one line that names the step. */
  error?: string;
  /** It failed, but every step was still run. */
  isSoft?: boolean;
  results: StepResult[];
  /** How many steps were carried out, not counting those that only hold others. */
  performed: number;
}

interface RunOptions {
  /** Its reason decides the verdict: `cancelled` unless it is an `AppFault`. */
  signal?: AbortSignal;
  phase?: Phase;
  keys?: Map<Step, string>;
}

/** What the steps of one test or sub-flow share. */
interface Flow {
  variables: Variables;
  timeoutMs: number;
  overlays: Overlay[];
  keys: Map<Step, string>;
  /** The keys of the steps that hold the current one, and its own. */
  trail: string[];
  /** The steps that have run, by name. */
  named: Map<string, { hasPassed: boolean; requestCount: number }>;
  signal: AbortSignal;
  dialog?: DialogAnswers;
  /** The sub-flow that the steps are from. */
  source?: string;
  heal?: boolean;
}

/** A list of results that steps are added to, and where it sits. */
interface Shelf {
  place: StepPlace;
  results: StepResult[];
  round?: number;
}

const maxNotes = 20;
const maxTurns = 200_000;

/** Runs steps on an open driver. Variables and what the network did carry over between calls. */
export class StepRunner {
  private readonly journal: Journal;
  private readonly dialogs = new DialogDesk();
  private readonly named: Flow['named'] = new Map();
  private readonly startedAt: number;
  private performed = 0;
  private turns = 0;
  /** The steps that no other may follow, which must wait for what they set off. */
  private lastSteps = new Set<Step>();
  private untried?: Ending;

  constructor(
    private readonly driver: Driver,
    private readonly options: RunnerOptions,
  ) {
    this.journal = new Journal(driver, options.upcoming);
    this.startedAt = options.startedAt ?? performance.now();
  }

  /** Never rejects. One call at a time. */
  async run(
    steps: Step[],
    { signal, phase = 'steps', keys }: RunOptions = {},
  ): Promise<StepsOutcome> {
    const { variables, timeoutMs = defaults.timeoutMs, overlays = [] } = this.options;
    const flow: Flow = {
      variables,
      timeoutMs,
      overlays,
      keys: keys ?? stepKeys({ name: '', steps }),
      trail: [],
      named: this.named,
      signal: signal ?? new AbortController().signal,
    };
    const results: StepResult[] = [];
    const stopAnswering = this.driver.dialogs?.handle(this.dialogs.handle);
    await this.journal.ready;
    this.performed = 0;
    this.turns = 0;
    this.lastSteps = new Set();
    this.markLast(steps);
    const failure = await this.runList(steps, flow, { place: { phase, path: [] }, results });
    // What failed after a step that was passed over may have failed for the lack of it.
    const ending = failure?.cause instanceof Cancellation ? failure : (this.untried ?? failure);
    this.untried = undefined;
    stopAnswering?.();

    const outcome = { results, performed: this.performed };
    if (!ending) return { ...outcome, status: 'passed' };
    const { cause, title } = ending;
    if (cause instanceof Cancellation)
      return { ...outcome, status: 'cancelled', error: cause.message };
    return {
      ...outcome,
      status: cause instanceof AppFault ? 'failed' : 'broken',
      error: `${title}: ${messageOf(cause)}`,
      isSoft: ending.isSoft,
    };
  }

  private async runList(steps: Step[], flow: Flow, shelf: Shelf): Promise<Ending | undefined> {
    if (shelf.place.path.length > 0) await this.takeTurn(steps.length + 1);
    let ending: Ending | undefined;
    for (const step of steps) {
      const result: StepResult = {
        ...pendingStep(step, flow.keys.get(step) ?? ''),
        round: shelf.round,
      };
      const place = { ...shelf.place, path: [...shelf.place.path, shelf.results.push(result) - 1] };
      const skipReason = stopsSteps(ending)
        ? 'An earlier step ended the run'
        : whySkipped(step, flow);
      if (skipReason === undefined)
        ending = combineEndings(ending, await this.runStep(step, flow, place, result));
      else {
        this.report(place, result, { ...result, status: 'skipped', skipReason });
        if (step.name !== undefined) flow.named.delete(step.name);
      }
    }
    return ending;
  }

  private async runStep(
    step: Step,
    flow: Flow,
    place: StepPlace,
    result: StepResult,
  ): Promise<Ending | undefined> {
    const isPlain = step.type !== 'use' && step.type !== 'repeat';
    if (isPlain) await this.options.beforeStep?.(place, result);
    this.options.echoes?.watch([]);
    const began = performance.now();
    const { requestCount } = this.journal;
    this.report(place, result, {
      ...result,
      status: 'running',
      startMs: Math.round(began - this.startedAt),
    });

    const timeoutMs = step.timeoutMs ?? flow.timeoutMs;
    const trail = [
      ...flow.trail,
      result.round ? `${result.key} (round ${result.round})` : result.key,
    ];
    // What a step that may fail looks for is often absent, and anything like it is something else.
    const heal = step.heal ?? (step.allowFail ? false : flow.heal);
    const inner = {
      ...flow,
      trail,
      timeoutMs,
      heal,
      dialog: step.dialog ? new DialogAnswers(step.dialog) : flow.dialog,
    };
    const context = this.contextFor(inner, place, result, timeFor(step, timeoutMs));
    const { fingerprints: memory } = this.options;
    context.healer =
      memory &&
      new StepHealer(step, context, {
        memory,
        source: flow.source ?? ownTest,
        key: result.key,
        isAllowed: heal ?? true,
        report: (change) => this.report(place, result, change),
      });
    let ending: Ending | undefined;
    const signals = [flow.signal, this.driver.lost];
    const carryOut = async (): Promise<void> => {
      if (step.type === 'use')
        ending = await this.use(step, inner, { place, results: (result.steps = []) }, context);
      else if (step.type === 'repeat') ending = await this.repeat(step, inner, place, result);
      else await this.performStep(step, inner, context);
      if (isPlain)
        await (this.options.compareScreen ?? compareNothing)({
          step,
          place,
          trail,
          context,
          signals,
          report: (visual) => this.report(place, result, { visual }),
        });
    };
    try {
      await (needsPixels(step) ? withPixels(context, signals, carryOut) : carryOut());
    } catch (error) {
      const cause = this.haltOf(flow) ?? error;
      ending = { cause, title: describeStep(step), isSoft: cause instanceof SoftFailure };
    }
    if (stopsSteps(ending) && isPlain) this.options.echoes?.cutShort();

    // A device passes over what it can't do, so that the rest is still tried.
    const isPassedOver = this.driver.device !== undefined && ending?.cause instanceof Unsupported;
    if (isPassedOver && !step.allowFail) this.untried ??= ending;
    const durationMs = Math.round(performance.now() - began);
    this.report(place, result, {
      ...(isPassedOver
        ? { status: 'skipped', skipReason: messageOf(ending?.cause) }
        : verdictOf(step, ending, context.patience)),
      durationMs,
      box: context.element?.box,
    });
    if (step.name !== undefined) flow.named.set(step.name, { hasPassed: !ending, requestCount });
    if (isPlain) await this.options.afterStep?.(place, result);
    return (step.allowFail || isPassedOver) && !this.haltOf(flow) ? undefined : ending;
  }

  private markLast(steps: Step[]): void {
    for (const step of steps.filter(({ disabled }) => !disabled).toReversed()) {
      this.lastSteps.add(step);
      if (step.onlyIf === undefined) return;
    }
  }

  /** Loops within loops could otherwise fill the memory, or keep every other run from its turn. */
  private async takeTurn(steps: number): Promise<void> {
    this.turns += steps;
    if (this.turns > maxTurns)
      throw new Error(`A run can have at most ${maxTurns} steps and rounds`);
    await setImmediate();
  }

  /** What has ended the run from outside, if anything has. */
  private haltOf({ signal }: Flow): unknown {
    if (signal.aborted)
      return signal.reason instanceof AppFault ? signal.reason : new Cancellation();
    return this.driver.lost.reason;
  }

  private oversee(flow: Flow, context: StepContext, work: () => Promise<void>): Promise<void> {
    this.performed += 1;
    return this.dialogs.during(context, flow.dialog, () =>
      context.patience.oversee(work, [flow.signal, this.driver.lost]),
    );
  }

  private performStep(step: PlainStep, flow: Flow, context: StepContext): Promise<void> {
    return this.oversee(flow, context, async () => {
      const { requestCount } = this.journal;
      await perform(step, context);
      if (step.dialog) await context.patience.holdWhile(() => flow.dialog?.missing, 2000);
      if (catalogue[step.type].group === 'action')
        await aftermath(context, requestCount, this.lastSteps.has(step));
    });
  }

  private async use(
    step: StepOf<'use'>,
    flow: Flow,
    shelf: Shelf,
    { note }: StepContext,
  ): Promise<Ending | undefined> {
    const test = this.options.subflows?.[step.test];
    if (!test) throw new Error(`The sub-flow "${step.test}" is not available`);
    if (test.http ?? test.networkRules)
      note("A sub-flow's own http settings and network rules don't apply. Its caller's do");
    const inner: Flow = {
      ...flow,
      variables: flow.variables.forSubflow(test, step.with),
      timeoutMs: step.timeoutMs ?? test.timeoutMs ?? flow.timeoutMs,
      overlays: [...flow.overlays, ...(test.overlays ?? [])],
      keys: stepKeys(test),
      source: step.test,
      named: new Map(),
    };
    const steps = [...(test.before ?? []), ...test.steps];
    if (this.lastSteps.has(step)) this.markLast(steps);
    const ending = await this.runList(steps, inner, shelf);
    const signal = flow.signal.aborted ? new AbortController().signal : flow.signal;
    const cleanup = await this.runList(test.after ?? [], { ...inner, signal }, shelf);
    return combineEndings(ending, cleanup);
  }

  private async repeat(
    step: StepOf<'repeat'>,
    flow: Flow,
    place: StepPlace,
    result: StepResult,
  ): Promise<Ending | undefined> {
    const results = (result.steps = []);
    let requestCount = 0;
    let ending: Ending | undefined;
    for (let round = 1; ; round++) {
      const goesOn =
        step.while === undefined
          ? round <= (step.times ?? 0)
          : await this.shows(step.while, flow, this.contextFor(flow, place, result), requestCount);
      if (!goesOn) return ending;
      if (step.while !== undefined && round > (step.max ?? 0))
        throw new StepFailure(
          `Expected ${describeTarget(step.while)} to be gone after ${step.max} rounds, but it still shows`,
        );
      if (round === step.times && this.lastSteps.has(step)) this.markLast(step.steps);
      ({ requestCount } = this.journal);
      ending = combineEndings(
        ending,
        await this.runList(step.steps, flow, { place, results, round }),
      );
      if (stopsSteps(ending)) return ending;
    }
  }

  private async shows(
    target: Target,
    flow: Flow,
    context: StepContext,
    requestCount: number,
  ): Promise<boolean> {
    let isShowing = false;
    await this.oversee(flow, context, async () => {
      isShowing = await isStillShowing(
        context,
        expandAll(target, flow.variables.lookup),
        requestCount,
      );
    });
    return isShowing;
  }

  private contextFor(
    flow: Flow,
    place: StepPlace,
    result: StepResult,
    timeoutMs = flow.timeoutMs,
  ): StepContext {
    const { variables } = flow;
    return {
      driver: this.driver,
      patience: new Patience(this.driver, timeoutMs),
      variables,
      journal: this.journal,
      adviser: this.options.adviser,
      echoes: this.options.echoes,
      get overlays() {
        return expandAll(flow.overlays, variables.lookup);
      },
      storageStates: this.options.storageStates ?? {},
      readFile: this.options.readFile,
      attach: (reports) => this.report(place, result, reports),
      handedTo: (engine) => this.report(place, result, { engine }),
      requestCountAt: (name) => flow.named.get(name)?.requestCount,
      note: (text) => {
        const { notes = [] } = result;
        if (notes.length < maxNotes) this.report(place, result, { notes: [...notes, text] });
      },
    };
  }

  private report(place: StepPlace, result: StepResult, change: Partial<StepResult>): void {
    Object.assign(result, change);
    this.options.onStep?.(place, change);
  }
}

function whySkipped({ disabled, onlyIf }: Step, { named }: Flow): string | undefined {
  if (disabled) return 'It is disabled';
  return onlyIf === undefined || named.get(onlyIf)?.hasPassed
    ? undefined
    : `The step "${onlyIf}" did not pass`;
}

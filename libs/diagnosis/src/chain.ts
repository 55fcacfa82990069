// Tells what led to the failed step from what only went on beside it.
import type { PlacedStep, StepPlace, StepResult } from '@matinee/results';
import { byEndpoint, type Call, callsOf, isData } from './endpoints.ts';
import { type FailureContext, isAppErrorOf, type PossibleCause } from './failure-context.ts';

/** Below anything that the failed step itself says. */
const asideWeight = 30;
/** Above a wrong value, which a lost draft explains, but below a missing target. */
const draftWeight = 45;
/** What follows from something begins within this. */
const promptMs = 300;
/** The longest timer that still counts as set off, with some slack. */
const timerMs = 1300;
/** The page and the runner date one moment this far apart. */
const skewMs = 50;

const endOf = ({ atMs, durationMs = Infinity }: Call): number => atMs + durationMs;
const stepEnd = ({ startMs = Infinity, durationMs }: StepResult): number => startMs + durationMs;
const isCheck = ({ type }: StepResult): boolean => /^(assert|wait|extract|visual)/.test(type);
const isTyping = ({ type }: StepResult): boolean => type === 'fill' || type === 'type';

function setAside(suspect: PossibleCause, weight: number, why: string): PossibleCause {
  return {
    ...suspect,
    weight: Math.min(suspect.weight, weight),
    evidence: [...suspect.evidence, why],
  };
}

export class Chain {
  /** The failure's requests, up to the failed step. */
  readonly calls: Call[];
  readonly made: Map<string, Call[]>;
  /** Those of the last pass. */
  readonly before: Map<string, Call[]>;
  /** The failed step, as it went in the last pass. */
  private readonly inPass: StepResult | undefined;

  constructor(
    private readonly context: FailureContext,
    /** The step failed because its target was missing or couldn't be used. */
    private readonly isAboutTarget: boolean,
  ) {
    const { failure, lastPass, failed, generalise } = context;
    this.calls = callsOf(failure, generalise).filter(
      ({ step }) => context.distanceOf(step) !== undefined,
    );
    this.made = byEndpoint(this.calls);
    this.before = byEndpoint(callsOf(lastPass, context.generalisePass));
    this.inPass = failed && context.counterpartOf(failed)?.step;
  }

  /** Keeps a suspicion of a request, of either run, from leading unless the request led to the step. */
  weighCall(call: Call, suspect: PossibleCause): PossibleCause {
    const why = this.whyAside(call);
    if (why !== undefined) return setAside(suspect, asideWeight, why);
    return this.isTyped(call, 2)
      ? setAside(suspect, draftWeight, 'Typing set it off, and the next step passed')
      : suspect;
  }

  /** The same for what the page logged at this time. */
  weighMessage(atMs: number, suspect: PossibleCause): PossibleCause {
    const latest = this.calls
      .filter((call) => endOf(call) <= atMs + skewMs)
      .toSorted((a, b) => endOf(b) - endOf(a));
    const [last] = latest;
    if (last && atMs - endOf(last) < promptMs && this.whyAside(last) !== undefined)
      return setAside(suspect, asideWeight, `It followed ${last.label}, which no step waits for`);
    // A step that waits in vain sees what a pass is over too soon to see.
    const { startMs = Infinity } = this.context.failed?.step ?? {};
    const own = latest.find((call) => this.whyAside(call) === undefined);
    const quietMs = atMs - Math.max(startMs, own ? endOf(own) : 0);
    return this.inPass && quietMs > 2 * timerMs + this.inPass.durationMs
      ? setAside(suspect, asideWeight, 'It came long after all that the steps had set off')
      : suspect;
  }

  private whyAside(call: Call): string | undefined {
    if (!isData(call) || this.isAwaited(call)) return undefined;
    if (call.isPolled && !this.isFirstRound(call))
      return 'The page makes this request by itself, whatever the test does';
    return this.cameLater(call) ? "In the last pass the step didn't need its answer" : undefined;
  }

  /** The failed step is about this request, or in the last pass it held as soon as that was answered. */
  private isAwaited(call: Call): boolean {
    const { method, path, endpoint } = call;
    const { type, title = '', error = '' } = this.context.failed?.step ?? {};
    if (isAppErrorOf(call, error)) return true;
    if (type === 'assertResponse' && title.includes(path.split('/').findLast(Boolean) ?? path))
      return true;
    const { inPass } = this;
    const earlier = this.before.get(endpoint) ?? [];
    if (!inPass || inPass.durationMs < promptMs) return false;
    // Equal requests of one step are kept as one, with the time of the first.
    if (method === 'GET' && isCheck(inPass) && earlier.some((poll) => isRepeatedIn(poll, inPass)))
      return true;
    const [only, another] = earlier;
    const leadMs = only?.count === 1 && !another ? stepEnd(inPass) - endOf(only) : Infinity;
    return leadMs > -skewMs && leadMs < promptMs;
  }

  /** A page often reads once because of an action or its load, and from then on by a timer. */
  private isFirstRound(call: Call): boolean {
    if (call.method !== 'GET' || !this.calls.includes(call)) return false;
    const action = this.context.lead.findLast(
      ({ step }) => !isCheck(step) && step.status === 'passed' && (step.startMs ?? 0) <= call.atMs,
    )?.step;
    if (!action) return false;
    const isSince = ({ atMs }: Call): boolean => atMs >= (action.startMs ?? 0);
    if (this.made.get(call.endpoint)?.find(isSince) !== call) return false;
    // A read that the run gave up waiting for is marked too.
    const slackMs = endOf(call) - call.atMs > 2 * timerMs ? timerMs : promptMs;
    const ends = this.calls.filter((other) => isSince(other) && !other.isPolled).map(endOf);
    const before = Math.max(stepEnd(action), ...ends.filter((end) => end <= call.atMs + skewMs));
    return call.atMs - before < slackMs;
  }

  /** A target that was there before a request doesn't depend on it. */
  private cameLater({ endpoint }: Call): boolean {
    const { inPass, context } = this;
    const [first] = this.before.get(endpoint) ?? [];
    if (!inPass || !first || !this.isAboutTarget) return false;
    if (context.failed?.step.error?.includes('refused a write')) return false;
    if (isCheck(inPass)) return first.atMs > stepEnd(inPass) + skewMs;
    // A click's write may be open while the page shows its outcome already, which a refusal takes back.
    return (this.isTyped(first, 1) ? endOf(first) : first.atMs) > stepEnd(inPass);
  }

  /** Whether it is a write that typing set off, at least so many steps before the failed one. */
  private isTyped(call: Call, distance: number): boolean {
    const { lead } = this.context;
    const isSetter = (placed: PlacedStep): boolean =>
      isAt(this.calls.includes(call) ? placed : this.context.counterpartOf(placed), call.setOffBy);
    return lead.slice(0, -distance).some((placed) => isTyping(placed.step) && isSetter(placed));
  }
}

const isRepeatedIn = ({ atMs, count }: Call, step: StepResult): boolean =>
  count > 1 && atMs > (step.startMs ?? Infinity) - promptMs && atMs < stepEnd(step);

const isAt = (placed: PlacedStep | undefined, place: StepPlace | undefined): boolean =>
  place !== undefined &&
  placed?.place.phase === place.phase &&
  placed.place.path.join() === place.path.join();

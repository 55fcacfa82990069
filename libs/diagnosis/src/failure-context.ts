import {
  type Cause,
  decidingStep,
  describePlace,
  laterFailures,
  type NetworkRecord,
  type PlacedStep,
  placedSteps,
  type Records,
  type Result,
  resultOutline,
  type StepPlace,
} from '@matinee/results';
import { jsonCodec, outlineOf } from '@matinee/steps';
import {
  type Generalise,
  generaliser,
  randomNamesIn,
  withoutDeployment,
  withoutIds,
} from './generated.ts';

/** One try of a test, with all that is known about it. */
export interface Examined {
  result: Result;
  /** Absent if they couldn't be read. */
  records?: Records;
  finishedAt?: string;
  version?: number;
  /** Changes with any step of the test or its sub-flows. */
  revision?: string;
  /** The `random.*` values that it uses. */
  randomNames?: string[];
  commit?: string;
  /** How it was run, by a name for a person, such as `viewport`. */
  settings?: Record<string, string | undefined>;
}

export const examinedCodec = jsonCodec('try', outlineOf<Examined>({ result: resultOutline }));

/** A possible cause. */
export interface PossibleCause extends Cause {
  /** From 0 to 100. What the failed step itself says weighs 40, unless it is a cause in itself. */
  weight: number;
  /** Tells this cause from others of its kind, and has nothing in it that differs between runs. */
  identity: string;
}

/** How the error of a step begins whose request the app failed to answer. */
export const appError = /^[A-Z]+ https?:\S+ (answered 5\d\d|failed: )/;

export const isAppErrorOf = ({ method, url }: NetworkRecord, error: string): boolean =>
  error.startsWith(`${method} ${url.replace(/[?#].*/s, '')} `);

/** A failure beside the last pass. */
export class FailureContext {
  readonly failed: PlacedStep | undefined;
  /** The steps that were carried out, up to the failed one. */
  readonly lead: PlacedStep[];
  /** The steps of the last pass, by key and the keys of those that hold them. */
  readonly passedSteps: Map<string, PlacedStep>;
  /** Each is for the words of one run. */
  readonly generalise: Generalise;
  readonly generalisePass: Generalise;
  private readonly order: Map<string, number>;

  constructor(
    readonly failure: Examined,
    readonly lastPass?: Examined,
  ) {
    const names = failure.randomNames ?? randomNamesIn(failure.result.resultData);
    this.generalise = generaliser(names, failure.result.resultData.extras.seed);
    this.generalisePass = generaliser(names, lastPass?.result.resultData.extras.seed);
    this.failed = stepToExplain(failure);
    const done = doneSteps(failure.result);
    this.lead = done.slice(0, done.findIndex(({ step }) => step === this.failed?.step) + 1);
    // Steps go on after an error of the app, and what they meet follows from it.
    const after = appError.test(this.failed?.step.error ?? '')
      ? done.slice(this.lead.length).filter(({ place }) => place.phase === this.failed?.place.phase)
      : [];
    this.order = new Map(
      [...this.lead, ...after].map(({ place }, index) => [
        describePlace(place),
        Math.min(index, this.lead.length - 1),
      ]),
    );
    this.passedSteps = new Map(
      (lastPass ? doneSteps(lastPass.result) : []).map((placed) => [
        lineage(lastPass as Examined, placed),
        placed,
      ]),
    );
  }

  /** With a pass to compare with, what differs is "now" so. */
  get now(): string {
    return this.lastPass ? 'now ' : '';
  }

  /** How many steps before the failed one this is. Nothing, if it came after it. */
  distanceOf(place: StepPlace | undefined): number | undefined {
    const index = place ? this.order.get(describePlace(place)) : 0;
    return index === undefined ? undefined : this.lead.length - 1 - index;
  }

  /** The same step in the last pass. */
  counterpartOf(placed: PlacedStep): PlacedStep | undefined {
    return this.passedSteps.get(lineage(this.failure, placed));
  }

  /** Whether a step has the words that one had in the last pass, in whichever deployment. */
  isAsInPass(placed: PlacedStep, former = this.counterpartOf(placed)): boolean {
    if (!former) return false;
    const then = withoutDeployment(former.step.title, this.lastPass?.settings?.['base URL']);
    const now = withoutDeployment(placed.step.title, this.failure.settings?.['base URL']);
    return mayBe(now, then) || mayBe(then, now);
  }

  /** What the failure's page said, without all that differs from run to run. */
  gist(text: string): string {
    return gist(this.generalise(text));
  }

  /** Such as `During step 3, Click button "Pay"`. */
  during(place: StepPlace | undefined): string[] {
    const placed = place && this.lead[this.order.get(describePlace(place)) ?? -1];
    return placed ? [`During ${describePlace(placed.place)}: ${placed.step.title}`] : [];
  }
}

/** A write that the app fails is put down to the step before it, also one that no step set off. */
function stepToExplain({ result, records }: Examined): PlacedStep | undefined {
  const deciding = decidingStep(result);
  const error = deciding?.step.error ?? '';
  const refused = (records?.network.entries ?? []).filter(
    (entry) => isAppErrorOf(entry, error) && (entry.failure ?? (entry.status ?? 0) >= 500),
  );
  const isAside = refused.length > 0 && refused.every(({ isPolled }) => isPolled);
  return (isAside ? laterFailures(result)[0] : undefined) ?? deciding;
}

/** A title has "…" for the text of a step that never found its field, and hides each run's secrets. */
function mayBe(title: string, other: string): boolean {
  const [start = '', ...rest] = title.split(/"…"|(?<=^Press )…|\[redacted\]/);
  const end = rest.at(-1);
  return end === undefined ? other === title : other.startsWith(start) && other.endsWith(end);
}

function doneSteps(result: Result): PlacedStep[] {
  return placedSteps(result).filter(({ step }) => step.status !== 'skipped' && !step.steps);
}

function lineage({ result }: Examined, { place: { phase, path } }: PlacedStep): string {
  let steps = result.resultData.extras[phase];
  const keys = path.map((index) => {
    const step = steps?.[index];
    steps = step?.steps;
    return [step?.key, step?.round];
  });
  return JSON.stringify(keys);
}

/** What happened just before a failure is likelier to have caused it. */
export const fading = (distance: number): number => Math.min(distance, 6) * 2;

export function firstLine(text: string, maxLength = 200): string {
  const [line = ''] = text.split('\n', 1);
  return line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line;
}

/** A text without the ids, times and counts that differ from run to run. */
export function gist(text: string): string {
  return withoutIds(firstLine(text, 500).replaceAll(/https?:\/\/[^/\s]+/g, '')).replaceAll(
    /[\w*-]+/g,
    (word) => (/[\d*]/.test(word) ? '#' : word),
  );
}

import { describePlace, type PlacedStep, placedSteps } from '@matinee/results';
import {
  appError,
  type Examined,
  fading,
  firstLine,
  type FailureContext,
  type PossibleCause,
} from './failure-context.ts';

function edit(headline: string, weight: number, evidence: string[], step: string): PossibleCause {
  return { kind: 'test', headline, weight, evidence, identity: step };
}

/** Those of the steps that a run could have carried out. */
function keysIn({ result }: Examined): Set<string> {
  const active = placedSteps(result).filter(({ step }) => step.skipReason !== 'It is disabled');
  return new Set(active.map(({ step }) => step.key));
}

function editSuspects(context: FailureContext): PossibleCause[] {
  const { failure, lastPass, lead, passedSteps } = context;
  if (lastPass?.revision === undefined || failure.revision === lastPass.revision) return [];
  const isNewVersion = failure.version !== undefined && failure.version !== lastPass.version;
  const changed = `The test changed${isNewVersion ? ` in version ${failure.version}` : ''}`;

  const passed = [...passedSteps.values()];
  const kept = new Set(lead.map((placed) => context.counterpartOf(placed)));
  const byPlace = new Map(passed.map((placed) => [describePlace(placed.place), placed]));
  /** A step without a key of its own gets a new one with a new target, but keeps its place. */
  const formerOf = (placed: PlacedStep): PlacedStep | undefined => {
    const former = byPlace.get(describePlace(placed.place));
    const isReplaced = former?.step.type === placed.step.type && !kept.has(former);
    return context.counterpartOf(placed) ?? (isReplaced ? former : undefined);
  };

  const formers = lead.map(formerOf);
  // The app decides how many rounds a loop has, and whether a step with `onlyIf` is carried out.
  const [keysThen, keysNow] = [keysIn(lastPass), keysIn(failure)];
  const suspects = lead.flatMap((placed, index) => {
    const { place, step } = placed;
    const former = formers[index]?.step.title;
    if (former === undefined ? keysThen.has(step.key) : context.isAsInPass(placed, formers[index]))
      return [];
    const distance = lead.length - 1 - index;
    const isHarmless = distance > 0 && /^(assert|visual|audit|measure|wait)/.test(step.type);
    return edit(
      `${changed}: ${describePlace(place)} is ${former ? 'now' : 'new:'} ${step.title}`,
      isHarmless ? 15 : distance === 0 ? 75 : 70 - fading(distance),
      former ? [`In the last pass it was ${former}`] : [],
      step.title,
    );
  });
  const reached = formers.findLast((former) => former !== undefined);
  const present = new Set(formers);
  const dropped = passed
    .slice(0, reached ? passed.indexOf(reached) : 0)
    .filter((former) => !present.has(former) && !former.step.type.startsWith('assert'))
    .filter(({ step }) => !keysNow.has(step.key))
    .map(({ place, step }) =>
      edit(
        `${changed}: it no longer does ${step.title}`,
        71,
        [`That was ${describePlace(place)} in the last pass`],
        step.title,
      ),
    );
  const rest = edit(`${changed} since the last pass`, 35, [], failure.result.name);
  return suspects.length + dropped.length > 0 ? [...suspects, ...dropped] : [rest];
}

/** An earlier step that went through, but not as it did in the last pass. */
function detourSuspects(context: FailureContext): PossibleCause[] {
  return context.lead.slice(0, -1).flatMap((placed, index, earlier): PossibleCause[] => {
    const { step, place } = placed;
    const then = context.counterpartOf(placed)?.step;
    const shared = { identity: step.title, weight: 60 - fading(earlier.length - index) };
    const isExcused = step.allowFail ?? !appError.test(step.error ?? '');
    if (step.status === 'failed' && isExcused && then?.status === 'passed') {
      const headline = `${step.title}, which is allowed to fail, now does`;
      return [{ ...shared, kind: 'step', headline, evidence: [firstLine(step.error ?? '')] }];
    }
    const [heal] = step.heals ?? [];
    if (!heal || then?.healedWith !== undefined) return [];
    return [
      {
        ...shared,
        kind: 'target',
        headline: `The heal of ${describePlace(place)} may be wrong: it took ${heal.after.description}`,
        evidence: [`It was ${heal.before.description}`],
        weight: shared.weight - 10,
      },
    ];
  });
}

function settingSuspects({ failure, lastPass }: FailureContext): PossibleCause[] {
  return Object.entries(failure.settings ?? {}).flatMap(([name, value]): PossibleCause[] => {
    const then = lastPass?.settings?.[name];
    if (!lastPass || value === then) return [];
    const headline = `The ${name} is ${value ?? 'not set'}, and was ${then ?? 'not set'} in the last pass`;
    const weight = ['viewport', 'engine', 'emulation'].includes(name) ? 52 : 20;
    return [{ kind: 'settings', headline, identity: `${name} ${value}`, weight, evidence: [] }];
  });
}

/** What differs on the test's side: its steps, how they went, and how it was run. */
export function testSuspects(context: FailureContext): PossibleCause[] {
  return [...editSuspects(context), ...detourSuspects(context), ...settingSuspects(context)];
}

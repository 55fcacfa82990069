import { type Cause, type Diagnosis, isInfrastructureBreak } from '@matinee/results';
import { Chain } from './chain.ts';
import { consoleSuspects } from './console.ts';
import { type Examined, FailureContext, type PossibleCause } from './failure-context.ts';
import { networkSuspects } from './network.ts';
import { laterScreenSuspects } from './screens.ts';
import { messageSuspects, symptomOf } from './symptom.ts';
import { testSuspects } from './test-changes.ts';

const maxOtherCauses = 5;
const leastWorthTelling = 20;

const signatureOf = ({ kind, identity }: PossibleCause): string => `${kind}: ${identity}`;
const causeOf = ({ kind, headline, evidence }: PossibleCause): Cause => ({
  kind,
  headline,
  evidence,
});

function describePass(
  failure: Examined,
  { result, finishedAt, commit }: Examined,
): Diagnosis['lastPass'] {
  const hasMoved = commit && failure.commit && commit !== failure.commit;
  return {
    id: result.id,
    finishedAt,
    commitRange: hasMoved ? `${commit}..${failure.commit}` : undefined,
  };
}

/** Names the likeliest cause of a try that didn't pass. */
export function diagnose(failure: Examined, lastPass?: Examined): Diagnosis {
  const context = new FailureContext(failure, lastPass);
  const symptom = symptomOf(context);
  if (isInfrastructureBreak(failure.result)) {
    const cause: PossibleCause = { ...symptom, kind: 'infrastructure' };
    const signature = signatureOf(cause);
    return { errorClass: 'Infrastructure', signature, cause: causeOf(cause), otherCauses: [] };
  }

  const chain = new Chain(context, symptom.kind === 'target');
  const finders = context.failed
    ? [networkSuspects, consoleSuspects, messageSuspects, testSuspects, laterScreenSuspects]
    : [];
  const ranked = [symptom, ...finders.flatMap((find) => find(context, chain))]
    .filter(({ weight }) => weight >= leastWorthTelling)
    .toSorted((a, b) => b.weight - a.weight);
  const distinct = new Map<string, PossibleCause>();
  for (const suspect of ranked)
    if (!distinct.has(signatureOf(suspect))) distinct.set(signatureOf(suspect), suspect);
  const [likeliest = symptom, ...others] = distinct.values();
  return {
    errorClass: symptom.errorClass,
    signature: signatureOf(likeliest),
    cause: causeOf(likeliest),
    otherCauses: others
      // The report shows the failed step anyway, unless healing found out more about it.
      .filter((other) => other !== symptom || context.failed?.step.healRefusal)
      .slice(0, maxOtherCauses)
      .map(causeOf),
    lastPass: lastPass && describePass(failure, lastPass),
  };
}

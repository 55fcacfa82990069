import { type Cause, type Diagnosis, isInfrastructureBreak } from '@matinee/results';
import { consoleSuspects } from './console.ts';
import { type Examined, Inquiry, type Suspect } from './inquiry.ts';
import { networkSuspects } from './network.ts';
import { messageSuspects, symptomOf } from './symptom.ts';
import { testSuspects } from './test-changes.ts';

const maxOtherCauses = 5;
const leastWorthTelling = 20;

const signatureOf = ({ kind, identity }: Suspect): string => `${kind}: ${identity}`;
const causeOf = ({ kind, headline, evidence }: Suspect): Cause => ({ kind, headline, evidence });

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
  const inquiry = new Inquiry(failure, lastPass);
  const symptom = symptomOf(inquiry);
  if (isInfrastructureBreak(failure.result)) {
    const cause: Suspect = { ...symptom, kind: 'infrastructure' };
    const signature = signatureOf(cause);
    return { errorClass: 'Infrastructure', signature, cause: causeOf(cause), otherCauses: [] };
  }

  const finders = inquiry.failed
    ? [networkSuspects, consoleSuspects, messageSuspects, testSuspects]
    : [];
  const ranked = [symptom, ...finders.flatMap((find) => find(inquiry))]
    .filter(({ weight }) => weight >= leastWorthTelling)
    .toSorted((a, b) => b.weight - a.weight);
  const distinct = new Map<string, Suspect>();
  for (const suspect of ranked)
    if (!distinct.has(signatureOf(suspect))) distinct.set(signatureOf(suspect), suspect);
  const [likeliest = symptom, ...others] = distinct.values();
  return {
    errorClass: symptom.errorClass,
    signature: signatureOf(likeliest),
    cause: causeOf(likeliest),
    otherCauses: others
      // The report shows the failed step anyway, unless healing found out more about it.
      .filter((other) => other !== symptom || inquiry.failed?.step.healRefusal)
      .slice(0, maxOtherCauses)
      .map(causeOf),
    lastPass: lastPass && describePass(failure, lastPass),
  };
}

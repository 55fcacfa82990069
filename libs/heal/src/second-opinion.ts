import type { Judgement, Scored } from './judge.ts';
import { describeTraits, type Traits } from './traits.ts';
import { rejectedVeto } from './vetoes.ts';

const maxOffered = 8;

/** An element with its surroundings, for a reader who can't see the page. */
export function describeInFull(traits: Traits): string {
  const { id, name, testId, icon, href, heading, neighbours, row } = traits;
  const rest = { id, name, testId, icon, href, heading, neighbours, row };
  return `${describeTraits(traits)} ${JSON.stringify(rest)}`;
}

/** What a model may choose among, once the scorer has refused. */
export function forSecondOpinion<Candidate extends Traits>({
  ranked,
  eligible,
}: Judgement<Candidate>): Scored<Candidate>[] {
  // What came second to a rejected heal is no better for the rejection.
  if (ranked.some(({ veto }) => veto === rejectedVeto)) return [];
  const words = eligible.map(({ candidate }) => describeInFull(candidate));
  const isAlone = (text = ''): boolean => words.indexOf(text) === words.lastIndexOf(text);
  // Between two that read the same, any choice is a guess.
  return isAlone(words[0])
    ? eligible.filter((_scored, index) => index < maxOffered && isAlone(words[index]))
    : [];
}

// Chooses a candidate whose words don't speak for it. It is taken only if its effect then does.
import { type Effect, mainRequests } from './effect.ts';
import { decide, defaultThresholds, type Judgement } from './judge.ts';
import { contradicts, replacesWords } from './labels.ts';
import { likenessOf, wordlessLikenessOf } from './likeness.ts';
import { kindOf, type Traits } from './traits.ts';
import { areTwins, sharesName, type Veto, vetoes, vetoOf, type Wanted } from './vetoes.ts';

/** Trying a control whose requests can be held risks little, so it may be less like the old one. */
const leastScores = { held: 0.45, seen: 0.6 };

const saysOpposite: Veto = ({ element }, { label }) =>
  contradicts(element.label, label) && 'says the opposite';

/** "Previous" may send what "Next" did, but for a number. */
function wasNeighbour({ element, others = [] }: Wanted, candidates: Traits[]): Veto {
  const isStillThere = (other: Traits): boolean =>
    other.label !== undefined && candidates.some((candidate) => areTwins(other, candidate));
  const unaccounted = others.filter((other) => !isStillThere(other));
  return (_wanted, candidate) => {
    const own = wordlessLikenessOf(element, candidate);
    const isOther = unaccounted.some(
      (other) =>
        (sharesName(other, candidate) && !sharesName(element, candidate)) ||
        wordlessLikenessOf(other, candidate) > own + 0.02,
    );
    return isOther && 'was another element when the fingerprint was taken';
  };
}

const mayBeTranslated = (element: Traits, candidate: Traits): boolean =>
  replacesWords(element.label, candidate.label);

/** In a translation the heading changes too. */
const anotherHeading: Veto = (wanted, candidate) =>
  !mayBeTranslated(wanted.element, candidate) && vetoes.anotherHeading(wanted, candidate);

/** It changes a row's words too, but not the first text that told this row from the others. */
const anotherRow: Veto = (wanted, candidate) => {
  const { element, others = [] } = wanted;
  const veto = vetoes.anotherRow(wanted, candidate);
  if (!mayBeTranslated(element, candidate)) return veto;
  const twins = others.filter((other) => areTwins(element, other));
  if (twins.length === 0 && sharesName(element, candidate)) return false;
  const telling = element.row?.find((text) => !twins.some(({ row }) => row?.includes(text)));
  return !(telling !== undefined && candidate.row?.includes(telling)) && veto;
};

const noControl: Veto = ({ element }, candidate) =>
  kindOf(candidate) === 'plain' && candidate.tag !== element.tag && 'is no control';

export function judgeForProof<Candidate extends Traits>(
  wanted: Wanted,
  effect: Effect,
  candidates: Candidate[],
): Judgement<Candidate> {
  const rules = [
    vetoes.anotherKind,
    noControl,
    vetoes.lacksRequired,
    saysOpposite,
    vetoes.brokenLabel,
    anotherRow,
    vetoes.anotherDestination,
    vetoes.wasBesideIt,
    wasNeighbour(wanted, candidates),
    anotherHeading,
    vetoes.aContainer,
    vetoes.wasRejected,
  ];
  const ranked = candidates
    .map((candidate) => ({
      candidate,
      score: Math.max(
        ...[likenessOf, wordlessLikenessOf].map((of) => of(wanted.element, candidate)),
      ),
      veto: vetoOf(wanted, candidate, rules),
    }))
    .toSorted((a, b) => b.score - a.score);
  const score = mainRequests(effect).length > 0 ? leastScores.held : leastScores.seen;
  return decide(ranked, { ...defaultThresholds, score });
}

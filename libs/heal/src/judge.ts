import { compareLabels } from './labels.ts';
import { likenessOf, nearness } from './likeness.ts';
import { linkLikeness } from './links.ts';
import { describeTraits, type Traits } from './traits.ts';
import { areTwins, rejectedVeto, vetoOf, type Wanted } from './vetoes.ts';

export interface Thresholds {
  /** The least score that a heal needs. */
  score: number;
  /** How far it must be ahead of the next candidate. */
  lead: number;
}

export const defaultThresholds: Thresholds = { score: 0.6, lead: 0.05 };

export interface Scored<Candidate> {
  candidate: Candidate;
  score: number;
  veto?: string;
}

export type Judgement<Candidate> = {
  /** Every candidate, the best first, vetoed or not. */
  ranked: Scored<Candidate>[];
  /** Those that no veto rules out. Whatever else may choose must choose among these. */
  eligible: Scored<Candidate>[];
} & ({ chosen: Scored<Candidate> } | { chosen?: undefined; refusal: string });

export function rank<Candidate extends Traits>(
  wanted: Wanted,
  candidates: Candidate[],
): Scored<Candidate>[] {
  return candidates
    .map((candidate) => ({
      candidate,
      score: likenessOf(wanted.element, candidate),
      veto: vetoOf(wanted, candidate),
    }))
    .toSorted((a, b) => b.score - a.score);
}

const holds = (outer: Traits, inner: Traits): boolean =>
  outer.path !== undefined && (inner.path?.startsWith(`${outer.path}/`) ?? false);

/** A control and its wrapper, or one link that a page shows twice. Either would do. */
export function isSameControl(a: Traits, b: Traits): boolean {
  const isSameLabel = compareLabels(a, b).relation === 'same';
  if (holds(a, b) || holds(b, a)) return isSameLabel || !a.label || !b.label;
  return isSameLabel && linkLikeness(a.href, b.href) === 1;
}

export function decide<Candidate extends Traits>(
  ranked: Scored<Candidate>[],
  thresholds = defaultThresholds,
): Judgement<Candidate> {
  const eligible = ranked.filter(({ veto }) => veto === undefined);
  const refuse = (refusal: string): Judgement<Candidate> => ({ ranked, eligible, refusal });
  // What came second to a rejected heal is no better for the rejection.
  const contenders = ranked.filter(({ veto }) => veto === undefined || veto === rejectedVeto);
  const [best] = contenders;
  if (!best || best.score < thresholds.score) {
    const [nearest] = ranked;
    return refuse(
      nearest?.veto && nearest.score >= thresholds.score
        ? `the nearest, ${describeTraits(nearest.candidate)}, ${nearest.veto}`
        : 'nothing is enough like it',
    );
  }
  if (best.veto) return refuse(`${describeTraits(best.candidate)} ${best.veto}`);
  // Between two that say the same in one row or side by side, a little more nearness is no lead.
  const isDouble = ({ candidate, score }: Scored<Candidate>): boolean =>
    areTwins(best.candidate, candidate) &&
    (candidate.row !== undefined || nearness(best.candidate, candidate) > 0.6) &&
    candidate.row?.join() === best.candidate.row?.join() &&
    best.score - score < 3 * thresholds.lead;
  const next = contenders.find(
    (other) =>
      other !== best &&
      (best.score - other.score < thresholds.lead || isDouble(other)) &&
      !isSameControl(best.candidate, other.candidate),
  );
  if (next)
    return refuse(
      `${describeTraits(best.candidate)} and ${describeTraits(next.candidate)} are about equally like it`,
    );
  return { ranked, eligible, chosen: best };
}

/** Chooses the candidate that is the wanted element, or says why none can be trusted to be. */
export function judge<Candidate extends Traits>(
  wanted: Wanted,
  candidates: Candidate[],
): Judgement<Candidate> {
  return decide(rank(wanted, candidates));
}

import {
  addsWords,
  asWritten,
  type Demand,
  describeInFull,
  describeTraits,
  type Fingerprint,
  forSecondOpinion,
  isRejected,
  isSameControl,
  judge,
  judgeForProof,
  keepsIdentity,
  rejectedVeto,
  type Scored,
  wantedBy,
} from '@matinee/heal';
import type { HealAdvice, HealCandidate } from '@matinee/results';
import { expandAll, type Target } from '@matinee/steps';
import type { Finding } from '../driver/element.ts';
import type { Candidate, HealCandidates } from '../driver/recognition.ts';
import { describe } from '../settling/settling.ts';
import type { StepContext } from '../steps/context.ts';
import type { Quiet } from './quiet.ts';

type Choice = { ai?: HealAdvice } & (
  | { kind: 'healed'; after: HealCandidate; demand: Demand }
  | { kind: 'refused'; reason: string; nearest: HealCandidate[] }
);

/** Puts a lost element and its candidates, in words, to a model. */
export type Consult = (lost: string, candidates: string[]) => Promise<HealAdvice>;

interface SearchOptions {
  mayHeal: boolean;
  /** A candidate that its words don't speak for may be tried, as its effect will be checked. */
  mayProve: boolean;
  consult?: Consult;
  /** Given while the step still has time. */
  quiet?: Quiet;
}

type Outcome =
  | Choice
  /** The target is hidden, doubled or out of reach, and that is the app's doing. */
  | { kind: 'present' }
  /** It came at the last moment. */
  | { kind: 'arrived' };

const maxNearest = 3;
const minNearScore = 0.3;
/** A page that polls is loading for a moment now and then. */
const lullMs = 1000;
const searchMs = 10_000;

function isMissing(finding: Finding): boolean {
  if (finding.state === 'lost') return finding.part === 'scope' && finding.visibleTotal === 0;
  return finding.state === 'found' && finding.total === 0 && finding.hidden.length === 0;
}

async function whyLoading({ settling }: StepContext): Promise<string | undefined> {
  const open = (await settling.work.all()).find(({ kind }) => kind !== 'timer');
  return open && describe(open);
}

async function waitForLull(context: StepContext): Promise<string | undefined> {
  const { driver, deadline } = context;
  const end = deadline.elapsedMs + lullMs;
  let reason = await whyLoading(context);
  if (reason === undefined) return undefined;
  while (reason !== undefined && deadline.elapsedMs < end) {
    await driver.nextChange(50);
    deadline.signal.throwIfAborted();
    reason = await whyLoading(context);
  }
  await driver.drawn();
  return reason;
}

function frameOf(target: Target | undefined): Target | undefined {
  return typeof target === 'object' ? (target.frame ?? frameOf(target.scope)) : undefined;
}

async function present(
  { candidate, score, veto }: Scored<Candidate>,
  { target: written }: Fingerprint,
  { alternates }: HealCandidates,
  { driver, variables: { lookup } }: StepContext,
): Promise<HealCandidate | undefined> {
  const naming = await driver.recognition?.name(candidate, expandAll(written, lookup));
  if (!naming) return undefined;
  // An alternate has found this element before and since, so it is likelier to last than a count.
  const alternate = alternates.find(({ ref }) => ref === candidate.ref)?.target;
  const proven =
    naming.target.nth !== undefined && typeof alternate === 'object' ? alternate : undefined;
  const scope = typeof written === 'object' ? written.scope : undefined;
  const frame = frameOf(written);
  const target = {
    ...asWritten(proven ?? naming.target, written, lookup),
    ...((proven ?? naming.isScoped) && scope !== undefined && { scope }),
    ...(frame !== undefined && { frame }),
  };
  const description = describeTraits(candidate);
  return { description, target, score: Math.round(score * 100) / 100, veto, box: naming.box };
}

/** The best few, each a control of its own. */
function nearestOf(ranked: Scored<Candidate>[]): Scored<Candidate>[] {
  const nearest: Scored<Candidate>[] = [];
  for (const scored of ranked) {
    if (nearest.length === maxNearest || scored.score < minNearScore) break;
    if (!nearest.some(({ candidate }) => isSameControl(candidate, scored.candidate)))
      nearest.push(scored);
  }
  return nearest;
}

/** Judges the page as it is now. Gives nothing if there is no page to look at. */
async function choose(
  fingerprint: Fingerprint,
  context: StepContext,
  hindrance: string | undefined,
  options: Partial<SearchOptions> = {},
): Promise<Choice | undefined> {
  const { mayProve, consult, quiet } = options;
  const { lookup } = context.variables;
  const target = expandAll(fingerprint.target, lookup);
  const lineup = await context.driver.recognition?.healCandidates(target, fingerprint.alternates);
  if (!lineup) return undefined;
  const obstacle = hindrance ?? lineup.busy;
  const moved =
    lineup.isUnscoped && obstacle === undefined && (await inNewScope(fingerprint, context));
  if (moved) return choose(moved, context, undefined, options);

  const wanted = wantedBy(fingerprint, lookup);
  const { effect } = fingerprint;
  const canHold = !(lineup.hasServiceWorker && context.driver.network?.missesServiceWorkers);
  const byWords = judge(wanted, lineup.candidates);
  const byProof =
    !byWords.chosen && mayProve && effect && canHold
      ? judgeForProof(wanted, effect, lineup.candidates)
      : undefined;
  const judgement = byProof ?? byWords;
  const show = (scored: Scored<Candidate>): Promise<HealCandidate | undefined> =>
    present(scored, fingerprint, lineup, context);
  let ai: HealAdvice | undefined;
  const refuse = async (reason: string): Promise<Choice> => {
    const nearest = await Promise.all(nearestOf(judgement.ranked).map(show));
    return { kind: 'refused', reason, ai, nearest: nearest.filter((each) => each !== undefined) };
  };
  if (obstacle !== undefined) return refuse(obstacle);
  if (lineup.isUnscoped) return refuse('its scope is gone');
  let { chosen } = judgement;
  if (!judgement.chosen) {
    const offered = forSecondOpinion(byWords);
    const words = offered.map(({ candidate }) => describeInFull(candidate));
    if (words.length > 0) ai = await consult?.(describeInFull(fingerprint.element), words);
    chosen = offered[ai?.choice ?? -1];
    if (!chosen) return refuse(judgement.refusal);
  }

  // The target could come at any time, unless this is plainly the same element.
  if (quiet === 'listens' && chosen && !keepsIdentity(wanted.element, chosen.candidate))
    return refuse('the page may still get its target');
  const after = chosen && (await show(chosen));
  if (!after) return refuse('the page is still changing');
  if (isRejected(fingerprint, after.target)) return refuse(`${after.description} ${rejectedVeto}`);
  const isLonger = addsWords(wanted.element.label, chosen?.candidate.label);
  const demand = byProof?.chosen ? (isLonger ? 'exact' : 'whole') : 'main';
  return { kind: 'healed', after, ai, demand };
}

/** A scope that has only been renamed is found as any target is, by its own fingerprint. */
async function inNewScope(
  { scope: sighting, ...fingerprint }: Fingerprint,
  context: StepContext,
): Promise<Fingerprint | undefined> {
  const { target } = fingerprint;
  if (!sighting || typeof target === 'string' || target.scope === undefined) return undefined;
  const frame = frameOf(target);
  const old = {
    ...(typeof target.scope === 'string' ? { css: target.scope } : target.scope),
    frame,
  };
  const container = { ...fingerprint, ...sighting, target: old, alternates: [], rejected: [] };
  const choice = await choose(container, context, undefined);
  if (choice?.kind !== 'healed' || typeof choice.after.target === 'string') return undefined;
  const { frame: _frame, ...scope } = choice.after.target;
  return { ...fingerprint, target: { ...target, scope, frame } };
}

/** Looks for the element that a fingerprint was taken of, now that its target finds nothing. */
export async function searchFor(
  fingerprint: Fingerprint,
  target: Target,
  context: StepContext,
  options: SearchOptions,
): Promise<Outcome> {
  const { driver, deadline } = context;
  if (!driver.recognition || !isMissing(await driver.find(target))) return { kind: 'present' };
  deadline.allow(deadline.leftMs + searchMs);
  const hindrance = options.mayHeal ? await waitForLull(context) : 'healing is off for this run';
  const choice = await choose(fingerprint, context, hindrance, options);
  if (!isMissing(await driver.find(target))) return { kind: 'arrived' };
  return choice ?? { kind: 'present' };
}

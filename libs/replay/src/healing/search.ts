import {
  asWritten,
  describeTraits,
  type Fingerprint,
  isRejected,
  isSameControl,
  judge,
  rejectedVeto,
  type Scored,
  wantedBy,
} from '@matinee/heal';
import type { HealCandidate } from '@matinee/results';
import { expandAll, type Target } from '@matinee/steps';
import type { Finding } from '../driver/element.ts';
import type { Candidate, Lineup } from '../driver/recognition.ts';
import type { StepContext } from '../steps/context.ts';

type Outcome =
  /** The target is hidden, doubled or out of reach, and that is the app's doing. */
  | { kind: 'present' }
  /** It came at the last moment. */
  | { kind: 'arrived' }
  | { kind: 'healed'; after: HealCandidate }
  | { kind: 'refused'; reason: string; nearest: HealCandidate[] };

const maxNearest = 3;
const minNearScore = 0.3;
/** A page that polls is loading for a moment now and then. */
const lullMs = 1000;
const searchMs = 10_000;

function isMissing(finding: Finding): boolean {
  if (finding.state === 'lost') return finding.part === 'scope' && finding.visibleTotal === 0;
  return finding.state === 'found' && finding.total === 0 && finding.hidden.length === 0;
}

async function whyLoading({ driver, journal }: StepContext): Promise<string | undefined> {
  const script = driver.navigation?.pendingScript();
  return (
    (await driver.navigation?.pendingNavigation()) ??
    (script && `the script ${script} is still loading`) ??
    journal.openCallAfter(0)
  );
}

async function waitForLull(context: StepContext): Promise<string | undefined> {
  const { driver, patience } = context;
  const end = patience.elapsedMs + lullMs;
  let reason = await whyLoading(context);
  if (reason === undefined) return undefined;
  while (reason !== undefined && patience.elapsedMs < end) {
    await driver.nextChange(50);
    patience.signal.throwIfAborted();
    reason = await whyLoading(context);
  }
  await driver.settle();
  return reason;
}

function frameOf(target: Target | undefined): Target | undefined {
  return typeof target === 'object' ? (target.frame ?? frameOf(target.scope)) : undefined;
}

async function present(
  { candidate, score, veto }: Scored<Candidate>,
  { target: written }: Fingerprint,
  { alternates }: Lineup,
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

/** Looks for the element that a fingerprint was taken of, now that its target finds nothing. */
export async function searchFor(
  fingerprint: Fingerprint,
  target: Target,
  context: StepContext,
  mayHeal: boolean,
): Promise<Outcome> {
  const { driver, patience, variables } = context;
  if (!driver.recognition || !isMissing(await driver.find(target))) return { kind: 'present' };
  patience.allow(searchMs);
  const loading = await waitForLull(context);
  const lineup = await driver.recognition.lineUp(target, fingerprint.alternates);
  if (!isMissing(await driver.find(target))) return { kind: 'arrived' };
  if (!lineup) return { kind: 'present' };

  const judgement = judge(wantedBy(fingerprint, variables.lookup), lineup.candidates);
  const show = (scored: Scored<Candidate>): Promise<HealCandidate | undefined> =>
    present(scored, fingerprint, lineup, context);
  const refuse = async (reason: string): Promise<Outcome> => {
    const nearest = await Promise.all(nearestOf(judgement.ranked).map(show));
    return { kind: 'refused', reason, nearest: nearest.filter((each) => each !== undefined) };
  };
  const busy = loading ?? lineup.busy;
  if (!mayHeal) return refuse('healing is off for this run');
  if (lineup.isUnscoped) return refuse('its scope is gone, and a scope is never healed');
  if (busy !== undefined) return refuse(busy);
  if (!judgement.chosen) return refuse(judgement.refusal);

  const after = await show(judgement.chosen);
  if (!after) return refuse('the page is still changing');
  if (isRejected(fingerprint, after.target)) return refuse(`${after.description} ${rejectedVeto}`);
  return { kind: 'healed', after };
}

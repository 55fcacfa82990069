// Whether a healed step did what the old control did. Each difference is worded to follow the control's description.
import { fits } from './addresses.ts';
import {
  type Address,
  type Effect,
  type EffectRequest,
  isElsewhere,
  isSocketMessage,
  isWriting,
  mainRequests,
  type Panel,
} from './effect.ts';
import { isVerb, otherFields, type Rigour } from './fields.ts';
import { compareWords } from './labels.ts';
import { overlap } from './words.ts';

/**
 * - `exact`: as `whole`, and for the same ids. Added words may name another record, as "previous" does.
 * - `whole`: only the effect speaks for the control, so all of it must be the same.
 * - `main`: its words speak for it too, so a redesign may have changed the details.
 * - `writes`: it isn't healed, and only must not write what it didn't before.
 */
export type Demand = 'exact' | 'whole' | 'main' | 'writes';

export const isByProof = (demand: Demand): boolean => demand === 'whole' || demand === 'exact';

const pathOf = (address: Address): string =>
  [address.path, ...(address.fields ?? []).filter(isVerb).map((verb) => `(${verb})`)].join(' ');
const labelOf = (request: EffectRequest): string =>
  isSocketMessage(request) ? 'a WebSocket message' : `${request.method} ${pathOf(request)}`;
const listOf = (requests: EffectRequest[]): string =>
  [...new Set(requests.map(labelOf))].slice(0, 3).join(' and ');
const panelOf = ({ role, label }: Panel): string =>
  label ? `the ${role} ${JSON.stringify(label)}` : `a ${role}`;

const isSamePanel = (was: Panel, is: Panel): boolean => {
  if (was.role === 'download' || is.role === 'download')
    return was.role === is.role && fits(was.label ?? '', is.label ?? '');
  const share = (field: 'words' | 'names'): number => overlap(was[field] ?? [], is[field] ?? []);
  // Two questions in the same language share words, such as Cancel.
  const count = was.words?.length ?? 0;
  const isTranslated =
    was.shape !== undefined &&
    was.shape === is.shape &&
    count > 1 &&
    (count > 4 || share('words') < 0.5);
  if (share('names') >= 0.8 || (isTranslated && !was.names && !is.names)) return true;
  if (!was.label || !is.label) return was.role !== 'dialog' && share('words') >= 0.8;
  return /^(same|reworded)$/.test(compareWords(was.label, is.label).relation);
};

/** A translation changes every word of a panel, and none of its names. */
const isAnotherPanel = (was: Panel, is: Panel): boolean =>
  !isSamePanel(was, is) &&
  ((was.names && is.names && overlap(was.names, is.names) < 0.5) ||
    (Boolean(was.label && is.label) && overlap(was.words ?? [], is.words ?? []) >= 0.5));

interface Outcome {
  made: EffectRequest[];
  /** Each address that a tab came to. */
  visited: Address[];
  opened: Panel[];
  /** Where the current tab is. */
  address?: Address;
}

export class Proof {
  private readonly main: EffectRequest[];
  private readonly isStrict: boolean;

  constructor(
    private readonly effect: Effect,
    private readonly demand: Demand,
    /** The writes of the run so far. */
    private readonly earlier: EffectRequest[] = [],
  ) {
    this.main = demand === 'writes' ? [] : mainRequests(effect);
    this.isStrict = isByProof(demand);
  }

  /** Whether the old control did enough that no more needs to be seen before the next step. */
  isMetBy(made: EffectRequest[]): boolean {
    return this.main.length > 0 && made.length > 0 && this.missingFrom(made).length === 0;
  }

  /** Why these requests, which are all that the control has made so far, must not go out. */
  objectionTo(made: EffectRequest[], mayGoOn = false): string | undefined {
    const isMissing = !mayGoOn && this.missingFrom(made).some(({ isLater }) => !isLater);
    const others = made.filter((request) => !this.isExpected(request, made));
    const wrong = others.filter((request) => this.mayDoHarm(request));
    if (wrong.length === 0 && !isMissing) return undefined;
    const named = [wrong, others, made].find(({ length }) => length > 0) ?? [];
    const [fields] = named.flatMap((request) =>
      mainRequests(this.effect)
        .filter((kept) => labelOf(kept) === labelOf(request))
        .map((kept) => this.differences(kept, request).join(', '))
        .filter(Boolean),
    );
    if (fields) return `would have sent ${listOf(named)} with a change in ${fields}`;
    const only = others.length === 0 ? 'only ' : '';
    return `would have sent ${only}${listOf(named)}, where ${this.whatItDid()}`;
  }

  /** What is still lacking once the page has settled. */
  lackIn({ made, visited, opened, address }: Outcome): string | undefined {
    if (this.demand === 'writes') return undefined;
    const { leadsTo, opens } = this.effect;
    // A new design may show the same without asking for it.
    const showsSame = leadsTo !== undefined || (opens !== undefined && opened.length > 0);
    const isExcused = !this.isStrict && this.onlyReads && made.length === 0 && showsSame;
    const missing = isExcused ? [] : this.missingFrom(made);
    if (missing.length > 0) return `didn't send ${listOf(missing)}, as the old one did`;
    // The address may have been changed by the page's load, while the step was already acting.
    const isThere = !this.isStrict && leadsTo && address && this.isAt(leadsTo, address);
    return (isThere ? undefined : this.otherDestination(visited)) ?? this.otherPanel(opened);
  }

  private get onlyReads(): boolean {
    return this.main.every((kept) => !isWriting(kept) && kept.kind !== 'page');
  }

  private otherDestination(visited: Address[]): string | undefined {
    const { leadsTo } = this.effect;
    const last = visited.at(-1);
    const isSame = leadsTo
      ? visited.some((address) => this.isAt(leadsTo, address))
      : !(last && this.isStrict && !this.main.some(({ kind }) => kind === 'page'));
    if (isSame) return undefined;
    const did = last ? `led to ${pathOf(last)}` : 'led nowhere';
    return `${did}, where the old one ${leadsTo ? `led to ${pathOf(leadsTo)}` : 'stayed on the page'}`;
  }

  private otherPanel(opened: Panel[]): string | undefined {
    const { opens = [], leadsTo } = this.effect;
    const isAllThereIs = this.main.length === 0 && !leadsTo;
    // Other panels can have come by themselves, as the page went on loading.
    const sure = opens.filter(({ role }) => role === 'dialog' || role === 'download');
    const wanted = sure.length === 0 && this.isStrict ? opens : sure;
    const [first] = wanted;
    if (!first || wanted.some((was) => opened.some((is) => isSamePanel(was, is)))) return undefined;
    const [other] = opened;
    const isPlainlyOther =
      first.role === 'download'
        ? this.isStrict || other?.role !== 'download'
        : other
          ? (this.isStrict || other.role === 'dialog') && isAnotherPanel(first, other)
          : sure.length > 0 && !leadsTo;
    if (!isPlainlyOther && !(this.isStrict && isAllThereIs)) return undefined;
    return `opened ${other ? panelOf(other) : 'nothing'}, where the old one opened ${panelOf(first)}`;
  }

  private whatItDid(): string {
    const { leadsTo, opens: [panel] = [] } = this.effect;
    const main = mainRequests(this.effect);
    const old = this.demand === 'writes' ? 'the step' : 'the old one';
    if (main.length > 0) return `${old} sent ${listOf(main)}`;
    if (leadsTo) return `${old} led to ${pathOf(leadsTo)}`;
    return `${old} ${panel ? `opened ${panelOf(panel)}` : 'sent nothing'}`;
  }

  private differences(kept: Address, now: Address, isStrict = this.isStrict): string[] {
    const rigour: Rigour = isStrict ? 'all' : this.demand === 'writes' ? 'values' : 'words';
    const isUnread = kept.isUnread ?? now.isUnread;
    const fields = isUnread ? [] : otherFields(kept.fields ?? [], now.fields ?? [], rigour);
    return isStrict && this.demand === 'exact' && kept.ids !== now.ids
      ? ['its ids', ...fields]
      : fields;
  }

  private isAt(kept: Address, now: Address, isStrict = this.isStrict): boolean {
    return (
      fits(kept.path, now.path, isStrict) && this.differences(kept, now, isStrict).length === 0
    );
  }

  private isSame(kept: EffectRequest, now: EffectRequest, isStrict = this.isStrict): boolean {
    return kept.method === now.method && (isSocketMessage(kept) || this.isAt(kept, now, isStrict));
  }

  private isExpected(request: EffectRequest, made: EffectRequest[]): boolean {
    const { requests = [], leadsTo } = this.effect;
    // An app may load a page where it used to draw it.
    if (request.method === 'GET' && leadsTo && this.isAt(leadsTo, request)) return true;
    if (requests.some((kept) => this.isSame(kept, request))) return true;
    // What analytics report differs each time.
    const isReport = isElsewhere(request) && this.main.some((kept) => !isElsewhere(kept));
    if (isReport && requests.some(({ path }) => path === request.path)) return true;
    if (!request.isLater) return false;
    // An app that saves in its own time sends more for a step that is waited for than for one that wasn't.
    if (this.earlier.filter((then) => this.isSame(then, request, true)).length > 1) return true;
    const isProved = this.main.length > 0 && this.missingFrom(made).length === 0;
    const isLike = ({ method, path, isOptional }: EffectRequest): boolean =>
      isOptional === true && method === request.method && fits(path, request.path, false);
    return (isProved || !this.isStrict) && requests.some(isLike);
  }

  /** Analytics come and go. They go to another site, or as a beacon beside the request that matters. */
  private mayDoHarm(request: EffectRequest): boolean {
    if (isSocketMessage(request)) return true;
    const main = mainRequests(this.effect);
    if (
      request.kind === 'beacon' &&
      (isElsewhere(request) || (!this.isStrict && main.some(isWriting)))
    )
      return false;
    const hostOf = ({ path }: Address): string | undefined => path.split('/')[2];
    const isKnownHost = this.effect.requests?.some(
      (kept) => isElsewhere(kept) && isWriting(kept) && hostOf(kept) === hostOf(request),
    );
    if (isElsewhere(request) && !isKnownHost && main.some((kept) => !isElsewhere(kept)))
      return false;
    return isWriting(request) || (request.kind === 'page' && this.demand !== 'writes');
  }

  private missingFrom(made: EffectRequest[]): EffectRequest[] {
    const isMade = (kept: EffectRequest): boolean => made.some((now) => this.isSame(kept, now));
    const wasMade = (kept: EffectRequest): boolean =>
      kept.isShared === true && this.earlier.some((then) => this.isSame(kept, then));
    // What an earlier step did is no proof of this one.
    if (this.isStrict && !this.main.some(isMade)) return this.main;
    const missing = this.main.filter((kept) => !isMade(kept) && !wasMade(kept));
    // Reads come and go with what an app has cached.
    return this.onlyReads && !this.isStrict && missing.length < this.main.length ? [] : missing;
  }
}

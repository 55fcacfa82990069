import {
  addressOf,
  type Effect,
  type EffectRequest,
  type Fingerprint,
  generalised,
  isWriting,
  maxPanels,
  maxRequests,
  type Panel,
  type Surroundings,
} from '@matinee/heal';
import type { EffectsSeen } from '../driver/recognition.ts';
import type { Action } from '../settling/actions.ts';
import type { StepContext } from '../steps/context.ts';
import { isCall, type RequestEntry } from '../traffic-log.ts';
import {
  describeExchange,
  describeRequest,
  isOfEffect,
  isOfPage,
  labelOf,
  setOffSince,
} from './requests.ts';
import { Visits } from './visits.ts';

export interface Start {
  /** The step had to wait for its target. */
  wasSlow: boolean;
  /** The earlier step whose timers or writes hadn't ended, if any. */
  unfinished?: Action;
}

const deferredMs = 5000;

/** An app may save what was typed after a pause, or as soon as the field is left. */
const isEdit = ({ record }: Action): boolean => /^(fill|type|select)$/.test(record.step.type);

/** Watches one step of a run, and never waits for it: the run must go as it would unwatched. */
export class EffectTaker {
  readonly fingerprints: Fingerprint[] = [];
  /** When the next action began, if this one's timers or writes hadn't ended by then. */
  private cutShortAt?: number;
  private readonly visits: Visits;
  private readonly downloadsBefore: number;
  private seen?: { url?: string; files: string[]; panels: Panel[]; entries: RequestEntry[] };
  private setOff: EffectsSeen['requests'] = [];

  constructor(
    private readonly context: StepContext,
    readonly action: Action,
    private readonly start: Start,
  ) {
    this.visits = new Visits(context.driver);
    this.downloadsBefore = context.trafficLog.downloads.length;
  }

  /** Call it before anything else is done to the page. */
  async stop(): Promise<void> {
    if (this.seen) return;
    const { driver, trafficLog, settling } = this.context;
    const observation = await driver.recognition?.effects?.observe({ panels: 'list' });
    const own = observation && setOffSince(this.action.at, observation);
    // This tells polls and late writes from the step's own.
    await settling.work.all();
    this.setOff = own?.requests ?? [];
    if (own?.hasTimers || trafficLog.hasOpenWrite) this.cutShortAt = performance.now();
    this.seen = {
      url: this.visits.stop().at(-1),
      files: trafficLog.downloads
        .slice(this.downloadsBefore)
        .map(({ download }) => download.filename),
      panels: observation?.opened ?? [],
      entries: trafficLog.requests.filter(({ action }) => action === this.action),
    };
  }

  effect(around: Surroundings, takers: EffectTaker[]): Effect {
    const { url, files = [], panels = [] } = this.seen ?? {};
    const { unfinished } = this.start;
    const requests = [
      ...this.ownEntries().map((entry) => {
        const isLater = this.isLater(entry);
        const isShared = unfinished && isWriting(entry.exchange) && (isLater || isEdit(unfinished));
        return {
          ...describeExchange(entry.exchange, around),
          isLater: isLater || undefined,
          isShared: isShared || undefined,
        };
      }),
      ...this.setOff
        .filter(({ method }) => method === 'WS')
        .map((message) => ({ ...describeRequest(message, around), fields: undefined })),
      ...this.deferredWrites(takers).map(({ exchange }) => ({
        ...describeExchange(exchange, around),
        isOptional: true,
      })),
    ];
    const keyOf = ({ method, path, fields }: EffectRequest): string =>
      String([method, path, fields]);
    const distinct = requests
      .filter((each, at) => requests.findIndex((other) => keyOf(other) === keyOf(each)) === at)
      .toSorted((a, b) => Number(isWriting(b)) - Number(isWriting(a)));
    const downloads = files.map((name) => ({
      role: 'download',
      label: generalised(name, around.values),
    }));
    const opens = [...downloads, ...panels].slice(0, maxPanels);
    return {
      requests: distinct.length > 0 ? distinct.slice(0, maxRequests) : undefined,
      leadsTo: url === undefined ? undefined : addressOf({ url }, around),
      opens: opens.length > 0 ? opens : undefined,
      wasSlow: this.start.wasSlow || undefined,
    };
  }

  private isLater({ exchange, action }: RequestEntry): boolean {
    const same = this.setOff.filter((each) => labelOf(each) === labelOf(exchange));
    const isTracked = /^(fetch|xhr)$/.test(exchange.resourceType);
    return action !== this.action || (isTracked && same.every(({ isLater }) => isLater));
  }

  /** What its timers were to send, later steps may have taken over. What a long timer sent may be the page's own. */
  private deferredWrites(takers: EffectTaker[]): RequestEntry[] {
    const { trafficLog, settling } = this.context;
    const { cutShortAt = Infinity } = this;
    const isDirect = (entry: RequestEntry): boolean =>
      !isCall(entry) || takers.some((each) => each.action === entry.action && !each.isLater(entry));
    const isDeferred = (entry: RequestEntry): boolean =>
      entry.at > cutShortAt &&
      entry.at < cutShortAt + deferredMs &&
      (isEdit(this.action) || !isDirect(entry));
    const isTimed = (entry: RequestEntry): boolean =>
      entry.action === this.action && settling.work.isPolled(entry);
    return trafficLog.requests.filter(
      (entry) => isWriting(entry.exchange) && (isDeferred(entry) || isTimed(entry)),
    );
  }

  private writes(): RequestEntry[] {
    const { trafficLog, settling } = this.context;
    return trafficLog.requests.filter(
      (entry) =>
        isWriting(entry.exchange) &&
        entry.at >= this.action.at &&
        settling.work.actionBehind(entry) === this.action &&
        !settling.work.isPolled(entry),
    );
  }

  /** Up to the first page that it loaded. What that page asks for is its own affair. */
  private ownEntries(): RequestEntry[] {
    const labels = new Set(this.setOff.map(labelOf));
    const { entries = [] } = this.seen ?? {};
    const others = entries.filter(
      (entry) =>
        !isWriting(entry.exchange) &&
        isOfEffect(entry.exchange) &&
        (!isCall(entry) || labels.has(labelOf(entry.exchange))),
    );
    const all = [...this.writes(), ...others]
      .filter(({ exchange }) => !exchange.byServiceWorker)
      .toSorted((a, b) => a.number - b.number);
    const page = all.findIndex(({ exchange }) => isOfPage(exchange));
    return all.slice(0, page < 0 ? 200 : page + 1);
  }
}

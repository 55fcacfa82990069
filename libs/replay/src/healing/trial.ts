import { setTimeout as sleep } from 'node:timers/promises';
import {
  addressOf,
  type Demand,
  type Effect,
  type EffectRequest,
  generalised,
  isByProof,
  isSocketMessage,
  isWriting,
  Proof,
  type Surroundings,
} from '@matinee/heal';
import pTimeout from 'p-timeout';
import type { EffectsSeen, Watch } from '../driver/recognition.ts';
import type { StepContext } from '../steps/context.ts';
import {
  describeExchange,
  describeRequest,
  isOfEffect,
  isOfPage,
  labelOf,
  type RequestHead,
  type SentRequest,
  setOffSince,
} from './requests.ts';
import { Visits } from './visits.ts';

interface Held extends SentRequest {
  answer: (mayGo: boolean) => void;
}

const maxEarlier = 50;
const lookMs = 20;
/** A page that waits for a held request, as a synchronous one makes it, answers no question. */
const answerMs = 1000;
/** No timer that a step sets off is longer than a second. */
const maxHoldMs = 2500;
/** A new tab, a download or a form's request is reported a moment after the input. */
const lagMs = 1000;

/** Holds the requests of one step until they are known to be those of its effect. */
export class Trial {
  /** Why the step must fail, worded to follow the description of its control. */
  objection?: string;
  private readonly proof: Proof;
  private readonly visits: Visits;
  private readonly startedAt = performance.now();
  private readonly downloadsBefore: number;
  private readonly requestsBefore: number;
  private readonly made: EffectRequest[] = [];
  private readonly heldLabels = new Set<string>();
  private readonly background = new Set<string>();
  /** Whether a timer or a reply came before the latest request of each label that the step set off. */
  private readonly setOff = new Map<string, boolean>();
  private waiting: Held[] = [];
  private judging?: Promise<void>;
  private isInputDone = false;
  private isBorneOut = false;
  private isOver = false;
  /** It has let a page load, whose requests are no longer the step's. */
  private hasLeft = false;

  constructor(
    private readonly context: StepContext,
    private readonly effect: Effect,
    private readonly demand: Demand,
    private readonly around: Surroundings,
  ) {
    const { driver, trafficLog } = context;
    const earlier = trafficLog.requests
      .filter(({ exchange }) => isWriting(exchange))
      .slice(-maxEarlier)
      .map(({ exchange }) => describeExchange(exchange, around));
    this.proof = new Proof(effect, demand, earlier);
    this.visits = new Visits(driver);
    this.downloadsBefore = trafficLog.downloads.length;
    this.requestsBefore = trafficLog.requestCount;
  }

  /** The step's writes and pages have gone out as they did before, so the next step needn't wait. */
  get isMet(): boolean {
    return this.proof.isMetBy(this.made);
  }

  get hasWritten(): boolean {
    return this.made.some(isWriting);
  }

  async start(): Promise<void> {
    const usesSockets = this.effect.requests?.some(isSocketMessage) ?? false;
    await this.observe({ panels: 'mark', messages: usesSockets ? undefined : 'hold' });
    await this.context.driver.network?.holdWith?.((request) => this.hold(request));
  }

  /** Waits until what the input has set off so far is judged. */
  async afterInput(): Promise<void> {
    this.isInputDone = true;
    if (this.waiting.length === 0) await pTimeout(this.context.driver.drawn(), giveUp);
    await this.judging;
    if (this.isMet && !this.objection) await this.observe({ messages: 'send' });
  }

  /** Gives the verdict on a page that has settled. A write that comes later is still held, until `end`. */
  async conclude(context: StepContext): Promise<string | undefined> {
    for (const began = performance.now(); !this.objection && !this.isOver && !this.isBorneOut;) {
      await this.judging;
      const lack = this.lackIn(await this.observe({ panels: 'all' }));
      if (this.objection) break;
      if (lack === undefined) {
        this.isBorneOut = true;
        await this.observe({ messages: 'send' });
      } else if (performance.now() - began > lagMs) this.object(lack);
      else {
        await sleep(lookMs * 5);
        context.deadline.extend(lookMs * 5);
        await context.settling.settle(context);
      }
    }
    return this.objection;
  }

  async end(): Promise<void> {
    if (this.isOver) return;
    this.isOver = true;
    this.visits.stop();
    await this.judging;
    await this.observe({ messages: this.objection ? 'drop' : 'send' });
    await this.context.driver.network?.holdWith?.();
  }

  private async hold(request: SentRequest): Promise<boolean> {
    if (!isOfEffect(request) || this.hasLeft) return true;
    if (this.objection) {
      // The wrong control may have left the page with something to save, until it is replaced.
      const isNextStep = this.context.trafficLog.actions.latest?.record !== this.context.record;
      this.hasLeft = isNextStep && isOfPage(request) && !isWriting(request);
      return !isWriting(request) && (isNextStep || !this.isOwn(request));
    }
    if (this.isOver || (this.isBorneOut && !isWriting(request))) return true;
    this.heldLabels.add(labelOf(request));
    return new Promise((answer) => {
      this.waiting.push({ ...request, answer });
      this.judging ??= this.judgeWaiting();
    });
  }

  private async judgeWaiting(): Promise<void> {
    for (let since = performance.now(); this.waiting.length > 0;) {
      await sleep(lookMs);
      const isLeaving = this.waiting.some(isOfPage);
      const { isInputDone } = this;
      const observation = isLeaving ? undefined : await this.observe({});
      this.answer((held) => !this.isOwn(held) && !isWriting(held), true);
      const isUnderWay =
        observation !== undefined &&
        !this.isMet &&
        !this.isBorneOut &&
        (!isInputDone || this.awaitsMore(observation));
      if (isUnderWay && !this.isOver && performance.now() - since < maxHoldMs) continue;
      this.judge(observation ? !isInputDone : !isLeaving);
      since = performance.now();
    }
    this.judging = undefined;
  }

  /** The page knows of a request a moment before it can be held. */
  private awaitsMore(observation: EffectsSeen): boolean {
    const { requests, hasTimers } = setOffSince(this.startedAt, observation);
    const isComing = (request: SentRequest): boolean =>
      request.method !== 'WS' &&
      request.url.startsWith('http') &&
      !this.heldLabels.has(labelOf(request));
    return hasTimers || requests.some(isComing);
  }

  /** Lets all that wait go, or none. `mayGoOn` says that the step may have more to send. */
  private judge(mayGoOn: boolean): void {
    const own = this.waiting.filter((held) => this.isOwn(held));
    const made = [
      ...this.made,
      ...own.map((held) => ({
        ...describeRequest(held, this.around),
        isLater: this.setOff.get(labelOf(held)) ?? this.background.has(labelOf(held)),
      })),
    ];
    const objection = this.objection ?? this.proof.objectionTo(made, mayGoOn || own.length === 0);
    if (objection !== undefined) return this.object(objection);
    this.made.push(...made.slice(this.made.length));
    const isPageExpected = this.effect.leadsTo !== undefined || this.demand === 'writes';
    this.hasLeft = isPageExpected && own.some(isOfPage);
    this.answer(() => true, true);
  }

  private object(objection: string): void {
    this.objection ??= objection;
    this.answer(() => true, false);
  }

  private answer(picks: (held: Held) => boolean, mayGo: boolean): void {
    const picked = this.waiting.filter(picks);
    this.waiting = this.waiting.filter((held) => !picked.includes(held));
    for (const { answer } of picked) answer(mayGo);
  }

  /** What the page can't account for, such as a form's request or a worker's, counts as the step's. */
  private isOwn(request: RequestHead): boolean {
    const label = labelOf(request);
    if (this.setOff.has(label) || isOfPage(request)) return true;
    const { requests } = this.context.trafficLog;
    const isUsual = requests.some(
      (each) => each.number <= this.requestsBefore && labelOf(each.exchange) === label,
    );
    // A long timer makes a write look like the page's own, as it does behind an offer to undo.
    if (isWriting(request) && !isUsual && isByProof(this.demand)) return true;
    return !this.background.has(label) && !(isUsual && request.resourceType === 'ping');
  }

  private lackIn(observation: EffectsSeen | undefined): string | undefined {
    const { trafficLog } = this.context;
    // A cache or a service worker answers some requests before they could be held.
    const unheld = trafficLog.requests
      .filter(({ number }) => number > this.requestsBefore)
      .map(({ exchange }) => exchange)
      .filter(
        (each) => isOfEffect(each) && !this.heldLabels.has(labelOf(each)) && this.isOwn(each),
      );
    const downloads = trafficLog.downloads.slice(this.downloadsBefore).map(({ download }) => ({
      role: 'download',
      label: generalised(download.filename, this.around.values),
    }));
    const url = this.context.driver.navigation?.url() ?? '';
    return this.proof.lackIn({
      made: [...this.made, ...unheld.map((each) => describeExchange(each, this.around))],
      visited: this.visits.list().map((each) => addressOf({ url: each }, this.around)),
      opened: [...downloads, ...(observation?.opened ?? [])],
      address: url.startsWith('http') ? addressOf({ url }, this.around) : undefined,
    });
  }

  private async observe(watch: Watch): Promise<EffectsSeen | undefined> {
    const asking = this.context.driver.recognition?.effects?.observe(watch);
    const observation = await pTimeout(
      Promise.resolve(asking).catch(() => undefined),
      watch.panels ? { milliseconds: Infinity } : giveUp,
    );
    if (!observation) return undefined;
    for (const label of observation.background) this.background.add(label);
    const { requests } = setOffSince(this.startedAt, observation);
    for (const request of requests) this.setOff.set(labelOf(request), request.isLater);
    const message = requests.find(({ method }) => method === 'WS');
    const objection =
      message && this.proof.objectionTo([describeRequest(message, this.around)], true);
    if (objection && !this.isOver && !this.isBorneOut) this.object(objection);
    return observation;
  }
}

const giveUp = { milliseconds: answerMs, message: false } as const;

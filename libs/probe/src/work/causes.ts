// Tells what each request and timer follows from. A page has no way to ask that, so the cause
// is noted whenever a callback that we know begins.
import type { PendingWork } from '@matinee/replay/work';

/** An input event, or the page's load. */
export interface Trigger {
  /** How many input events there had been by then. */
  inputs: number;
  at: number;
}

export interface Work {
  id: string;
  kind: PendingWork['kind'];
  label: string;
  /** The same for work that the same code starts again. */
  signature: string;
  trigger: Trigger;
  parent?: Work;
  startedAt: number;
  inputsAtStart: number;
  /** How often it has come up in its own chain, and how long those rounds took. */
  rounds: number;
  spentMs: number;
  hasFailed?: boolean;
  isGivenUp?: boolean;
  callback?: unknown;
  delayMs?: number;
  bodyKey?: string;
  /** Of a request. */
  address?: string;
}

/** `background` is what goes on regardless of the test: polling, clocks and sockets. */
export type Cause = { trigger: Trigger; work?: Work } | 'background';

// Taken before the page can replace them.
export const now = performance.now.bind(performance);
const soon = Promise.prototype.then.bind(Promise.resolve());

const maxChain = 50;
const maxRetries = 5;
const microtasks = 20;
const staleMs = 2000;
const prefix = Math.random().toString(36).slice(2);

export const pending = new Map<string, Work>();
const loops = new Set<string>();
/** The labels of the requests that were given up. */
export const longPolls = new Set<string>();
let count = 0;
let inputs = 0;
/** Is known only during a callback and the microtasks that follow it. */
let running: Cause | undefined;
let latestSetOff: Exclude<Cause, 'background'> = { trigger: { inputs, at: 0 } };
let latestSetOffAt = 0;
let latest: Cause = latestSetOff;
let microtasksLeft = 0;
let onEdge: (isEnd: boolean) => void = () => {};

export const inputCount = (): number => inputs;
export const latestCause = (): Cause => latest;
export const sinceSetOffMs = (): number => now() - latestSetOffAt;
/** The listener is called before each callback that we know, and after its microtasks. */
export const aroundCallbacks = (listener: typeof onEdge): void => void (onEdge = listener);

function countDown(): void {
  if ((microtasksLeft -= 1) > 0) return void soon(countDown);
  if (running !== 'background') latestSetOffAt = now();
  running = undefined;
  onEdge(true);
}

export function enter(cause: Cause): void {
  onEdge(false);
  running = latest = cause;
  if (cause !== 'background') [latestSetOff, latestSetOffAt] = [cause, now()];
  if (microtasksLeft === 0) void soon(countDown);
  microtasksLeft = microtasks;
}

/** An event that the page dispatches from one of its callbacks is no input. */
export function enterInput(): void {
  if (running === undefined) enter({ trigger: { inputs: (inputs += 1), at: now() } });
}

/** The cause of what the callback of this work goes on to start. */
export const causeAfter = (work: Work | undefined): Cause =>
  !work || work.isGivenUp ? 'background' : { trigger: work.trigger, work };

/**
 * Other tasks, such as a framework's render or a script that has arrived, are put down to the
 * latest work that was set off. In doubt that waits too long, and never too little.
 */
function causeOf(signature: string): Cause {
  if (running) return running;
  if (latest === 'background' && loops.has(signature)) return 'background';
  return sinceSetOffMs() < staleMs ? latestSetOff : { trigger: latestSetOff.trigger };
}

function nearest(first: Work | undefined, fits: (work: Work) => boolean): Work | undefined {
  let work = first;
  for (let link = 0; link < maxChain && work?.inputsAtStart === inputs; link++, work = work.parent)
    if (fits(work)) return work;
  return undefined;
}

export interface Start extends Pick<
  Work,
  'kind' | 'label' | 'signature' | 'callback' | 'delayMs' | 'bodyKey' | 'address'
> {
  /** Whether one more round after these is polling or a clock. */
  isLoop: (earlier: Work) => boolean;
}

export const isInBackground = (): boolean => running === 'background';
export const runningWork = (): Work | undefined =>
  running === 'background' ? undefined : running?.work;

export function currentTrigger(): Trigger | undefined {
  return latest === 'background' || sinceSetOffMs() > staleMs ? undefined : latest.trigger;
}

/** Gives nothing for background work. */
export function begin({ isLoop, ...start }: Start): Work | undefined {
  const { signature } = start;
  const cause = causeOf(signature);
  if (cause === 'background') return undefined;
  const earlier = nearest(cause.work, (work) => work.signature === signature);
  const write = earlier && nearest(cause.work, ({ kind }) => kind === 'write');
  const isRetry = write?.hasFailed && write.rounds < maxRetries;
  if (earlier && !isRetry && isLoop(earlier)) {
    nearest(cause.work, (work) => (loops.add(work.signature), work === earlier));
    return undefined;
  }
  const work: Work = {
    ...start,
    id: `${prefix}-${(count += 1)}`,
    trigger: cause.trigger,
    parent: cause.work,
    startedAt: now(),
    inputsAtStart: inputs,
    rounds: (earlier?.rounds ?? 0) + 1,
    spentMs: earlier?.spentMs ?? 0,
  };
  pending.set(work.id, work);
  return work;
}

export function end(work: Work | undefined, tookMs?: number): void {
  if (work && pending.delete(work.id)) work.spentMs += tookMs ?? now() - work.startedAt;
}

export function giveUp(id: string): void {
  const work = pending.get(id);
  if (!work) return;
  work.isGivenUp = true;
  loops.add(work.signature);
  if (work.address !== undefined) longPolls.add(work.label);
  end(work);
}

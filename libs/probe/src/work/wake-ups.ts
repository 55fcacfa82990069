// Knows when the page's code will run next by itself, whether or not an action set that off.
import type { Prospects } from '@matinee/replay/work';
import { now, pending, type Work } from './causes.ts';
import { moveAhead, timers } from './clock.ts';
import { noteQuickTask } from './key-burst.ts';
import type { Outlook } from './protocol.ts';
import { wrap, wrapConstructor } from './wrap.ts';

/** A page that ran this recently may be moving something, a step at a time. */
const activeMs = 100;
/** No timer that is waited for is longer, so an answer that takes more would be missed in real time too. */
const answerMs = 1000;
/** How far a script's animation gets between two frames, when time is skipped. */
const frameStepMs = 100;

/** What ends at a time that nobody can tell, by interface. */
const openEnded: Record<string, string> = {
  SubtleCrypto: 'deriveBits deriveKey generateKey digest encrypt decrypt sign verify',
  WebAssembly: 'compile compileStreaming instantiate instantiateStreaming',
  Atomics: 'waitAsync',
  RTCPeerConnection: 'setLocalDescription',
  HTMLMediaElement: 'play load',
  AudioScheduledSourceNode: 'start',
  AudioBufferSourceNode: 'start',
  BaseAudioContext: 'decodeAudioData',
  SpeechSynthesis: 'speak',
  Geolocation: 'getCurrentPosition watchPosition',
  LockManager: 'request',
  CredentialsContainer: 'get create',
  StorageManager: 'getDirectory',
  IDBFactory: 'open',
  Element: 'animate',
  Animation: 'play',
};

/** What is answered, or followed up, in real time. */
const sending: Record<string, string> = {
  WebSocket: 'send',
  RTCDataChannel: 'send',
  Worker: 'postMessage',
  ServiceWorker: 'postMessage',
  BroadcastChannel: 'postMessage',
  FileReader: 'readAsArrayBuffer readAsDataURL readAsText',
  Blob: 'arrayBuffer text',
  HTMLCanvasElement: 'toBlob',
};

let frames = 0;
let hasObservers = false;
let isOpenEnded = false;
let hasWorkers = false;
let streams: (WebSocket | EventSource)[] = [];
let lastRanAt = -Infinity;
let lastInputAt = -Infinity;
let lastPressAt = -Infinity;
let askedOutsideAt = -Infinity;
/** Of timers that can't be cleared by an id. */
let otherDueAt: number[] = [];
let connecting: { readyState: number }[] = [];

const stillConnecting = (): typeof connecting =>
  connecting.filter(({ readyState }) => readyState === 0);

const stillOpen = (): typeof streams => streams.filter((each) => each.readyState < each.CLOSED);

export const noteRun = (): void => void (lastRanAt = now());
export const noteFrames = (open: number): void => void (frames = open);

export function noteInput({ type }: Event): void {
  lastInputAt = now();
  if (type === 'pointerdown' || type === 'keydown') lastPressAt = lastInputAt;
}

export function noteOpenEnded(): void {
  isOpenEnded = true;
  askedOutsideAt = now();
}

function before(owner: string, names: string, note: (given: unknown[]) => void): void {
  const holder = Reflect.get(globalThis, owner) as { prototype?: object } | undefined;
  for (const name of names.split(' '))
    wrap(holder?.prototype ?? holder, name, (call, given) => (note(given), call(...given)));
}

function noteDelay(delay: unknown): void {
  noteRun();
  if (!delay) noteQuickTask();
  if (Number(delay) > 0)
    otherDueAt = [...otherDueAt.filter((at) => at > now()), now() + Number(delay)];
}

export function trackWakeUps(): void {
  for (const [owner, names] of Object.entries(sending))
    before(owner, names, () => (askedOutsideAt = now()));
  for (const [owner, names] of Object.entries(openEnded)) before(owner, names, noteOpenEnded);
  for (const owner of ['ResizeObserver', 'IntersectionObserver'])
    before(owner, 'observe', () => (hasObservers = true));
  // An event stream comes back by itself after it has ended.
  for (const name of ['WebSocket', 'EventSource', 'Worker', 'SharedWorker', 'Audio'])
    wrapConstructor(name, (make, given) => {
      const made = make(...given);
      noteOpenEnded();
      hasWorkers ||= name.endsWith('Worker');
      if (name === 'WebSocket' || name === 'EventSource')
        streams = [...stillOpen(), made as WebSocket];
      if (name === 'WebSocket') connecting = [...stillConnecting(), made as WebSocket];
      return made;
    });
  // The probe can't see what runs in a closed shadow tree.
  before('Element', 'attachShadow', ([init]) => {
    isOpenEnded ||= (init as ShadowRootInit | undefined)?.mode === 'closed';
  });
  // A framework posts nothing, only to get a task. Any other message may be for a shared worker.
  before('MessagePort', 'postMessage', ([message]) => {
    noteRun();
    noteQuickTask();
    if (message) askedOutsideAt = now();
  });
  before('globalThis', 'requestIdleCallback', noteRun);
  before('Scheduler', 'postTask yield', ([, options]) =>
    noteDelay((options as { delay?: number } | undefined)?.delay),
  );
  wrap(AbortSignal, 'timeout', (call, given) => (noteDelay(given[0]), call(...given)));
  addEventListener('message', noteRun, true);
}

export function outlook(): Outlook {
  const at = now();
  let [anyAt, sincePressAt] = [Infinity, Infinity];
  const others = otherDueAt.filter((time) => time > at - activeMs);
  for (const { setAt, dueAt } of timers.values()) {
    anyAt = Math.min(anyAt, dueAt);
    if (setAt >= lastPressAt) sincePressAt = Math.min(sincePressAt, dueAt);
  }
  const isBusy = pending.size > 0 || frames > 0;
  const isWorking = [...pending.values()].some(
    ({ kind, startedAt }) => kind !== 'timer' || startedAt >= lastPressAt,
  );
  // JSON has no Infinity.
  const until = (time: number): number =>
    Math.min(Math.min(time, ...others) - at, Number.MAX_SAFE_INTEGER);
  return {
    needsFrame: isBusy || hasObservers || at - lastRanAt < activeMs || until(anyAt) < activeMs,
    quietMs: Math.min(at, at - lastRanAt, at - lastInputAt),
    wakesInMs: isBusy || isOpenEnded ? 0 : until(anyAt),
    timeoutInMs: isWorking || stillConnecting().length > 0 ? 0 : until(sincePressAt),
  };
}

/** What may yet change the page, with polls and clocks told from what happens only once. */
export function prospects(): Prospects {
  const at = now();
  let dueAt = Math.min(Number.MAX_SAFE_INTEGER, ...otherDueAt.filter((time) => time > at));
  let repeats = false;
  for (const timer of timers.values())
    if (timer.isRound) repeats = true;
    else dueAt = Math.min(dueAt, timer.dueAt);
  const listens = hasWorkers || stillOpen().length > 0;
  const isBusy = pending.size > 0 || frames > 0 || (!listens && at - askedOutsideAt < answerMs);
  return { wakesInMs: isBusy ? 0 : dueAt - at, repeats, listens };
}

function followsRequest(work: Work | undefined): boolean {
  return work !== undefined && (work.kind !== 'timer' || followsRequest(work.parent));
}

/** Moves the page's time to its next timer, if time is all that it is waiting for. Gives how far. */
export function skipTime(maxMs: number): number {
  const at = now();
  const mayHearFromOutside =
    at - askedOutsideAt < answerMs ||
    otherDueAt.some((time) => time > at) ||
    [...pending.values()].some(followsRequest);
  if (mayHearFromOutside) return 0;
  let ms = Math.min(maxMs, frames > 0 ? frameStepMs : answerMs);
  for (const { dueAt } of timers.values()) ms = Math.min(ms, Math.ceil(dueAt - at));
  if (pending.size === 0 || ms <= 0) return 0;
  moveAhead(ms);
  return ms;
}

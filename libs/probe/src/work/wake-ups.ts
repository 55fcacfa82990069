// Knows when the page's code will run next by itself, whether or not an action set that off.
import { now, pending } from './causes.ts';
import type { Outlook } from './protocol.ts';
import { wrap } from './wrap.ts';

/** A page that ran this recently may be moving something, a step at a time. */
const activeMs = 100;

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
};

/** When each timer is due. */
const due = new Map<unknown, { at: number; repeats: boolean }>();
let frames = 0;
let hasObservers = false;
let isOpenEnded = false;
let lastRanAt = -Infinity;
let lastInputAt = -Infinity;
/** Of timers that can't be cleared by an id. */
let otherDueAt: number[] = [];

export const noteRun = (): void => void (lastRanAt = now());
export const noteInput = (): void => void (lastInputAt = now());
export const noteOpenEnded = (): void => void (isOpenEnded = true);
export const noteFrames = (open: number): void => void (frames = open);
export const forgetTimer = (id: unknown): void => void due.delete(id);
export const noteTimer = (id: unknown, delayMs: number, repeats: boolean): void =>
  void due.set(id, { at: now() + delayMs, repeats });

function before(owner: string, names: string, note: (given: unknown[]) => void): void {
  const holder = Reflect.get(globalThis, owner) as { prototype?: object } | undefined;
  for (const name of names.split(' '))
    wrap(holder?.prototype ?? holder, name, (call, given) => (note(given), call(...given)));
}

function noteDelay(delay: unknown): void {
  noteRun();
  if (Number(delay) > 0) otherDueAt = [...otherDueAt.filter((at) => at > now()), now() + Number(delay)];
}

export function trackWakeUps(): void {
  for (const [owner, names] of Object.entries(openEnded)) before(owner, names, noteOpenEnded);
  for (const owner of ['ResizeObserver', 'IntersectionObserver'])
    before(owner, 'observe', () => (hasObservers = true));
  before('MessagePort', 'postMessage', noteRun);
  before('globalThis', 'requestIdleCallback', noteRun);
  before('Scheduler', 'postTask yield', ([, options]) => noteDelay((options as { delay?: number } | undefined)?.delay));
  wrap(AbortSignal, 'timeout', (call, given) => (noteDelay(given[0]), call(...given)));
  addEventListener('message', noteRun, true);
}

export function outlook(): Outlook {
  const at = now();
  let [anyAt, onceAt] = [Infinity, Infinity];
  for (const timer of due.values()) {
    anyAt = Math.min(anyAt, timer.at);
    if (!timer.repeats) onceAt = Math.min(onceAt, timer.at);
  }
  for (const time of otherDueAt) if (time > at - activeMs) [anyAt, onceAt] = [Math.min(anyAt, time), Math.min(onceAt, time)];
  const isBusy = pending.size > 0 || frames > 0;
  // JSON has no Infinity.
  const until = (time: number): number => Math.min(time - at, Number.MAX_SAFE_INTEGER);
  return {
    needsFrame: isBusy || hasObservers || at - lastRanAt < activeMs || anyAt - at < activeMs,
    quietMs: Math.min(at, at - lastRanAt, at - lastInputAt),
    wakesInMs: isBusy || isOpenEnded ? 0 : until(anyAt),
    timeoutInMs: pending.size > 0 ? 0 : until(onceAt),
  };
}

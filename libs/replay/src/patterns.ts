// A user's pattern can backtrack without end, and every run in this process shares one event loop.
import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { createContext, Script } from 'node:vm';
import { Worker } from 'node:worker_threads';
import { clip } from '@matinee/basics';
import pLimit from 'p-limit';

/** The whole match, and then its groups. */
type Match = (string | undefined)[];

const onLoopMs = 20;
const limitMs = 2000;
const sandbox = createContext({});
const search = new Script('pattern.exec(text)');

// V8's linear engine, the flag "l", takes no lookaround or backreference, and is slow for a pattern
// that needs no help. Its groups can differ, so it only says whether there is a match.
const workerSource = `
const { parentPort } = require('node:worker_threads');
const { createContext, runInContext } = require('node:vm');
const sandbox = createContext({});
function attempt(code, timeout) {
  try {
    return runInContext(code, sandbox, { timeout });
  } catch {}
}
parentPort.on('message', ({ pattern, text, needsGroups }) => {
  Object.assign(sandbox, { pattern, text });
  let match = attempt('pattern.exec(text)', ${limitMs / 20});
  if (match === undefined) {
    const fits = attempt('RegExp(pattern.source, pattern.flags + "l").test(text)', ${limitMs});
    if (fits === false) match = null;
    else match = fits && !needsGroups ? [] : attempt('pattern.exec(text)', ${limitMs});
  }
  sandbox.text = '';
  parentPort.postMessage(match && [...match]);
});`;

const inTurn = pLimit(4);
const idleWorkers: Worker[] = [];
/** A pattern has one text at a time in the queue, so it can't keep other runs' patterns waiting. */
const queued = new WeakMap<RegExp, Promise<unknown>>();
let busyMs = 0;

class SlowPattern extends Error {
  constructor(pattern: string, text: string) {
    super(
      `The pattern ${clip(pattern, 300)} takes more than ${limitMs / 1000} s to match a text of ${text.length} characters. Simplify it`,
    );
  }
}

async function inWorker(task: object): Promise<Match | null | undefined> {
  setFlagsFromString('--enable-experimental-regexp-engine');
  const worker = idleWorkers.pop() ?? new Worker(workerSource, { eval: true, execArgv: [] });
  worker.ref();
  worker.postMessage(task);
  const [match] = (await once(worker, 'message')) as [Match | null | undefined];
  worker.unref();
  idleWorkers.push(worker);
  return match;
}

/** Gives nothing if it isn't done at once. */
function onLoop(pattern: RegExp, text: string): Match | null | undefined {
  const began = performance.now();
  if (busyMs === 0) setImmediate(() => (busyMs = 0));
  Object.assign(sandbox, { pattern, text });
  try {
    return search.runInContext(sandbox, { timeout: onLoopMs }) as Match | null;
  } catch {
    return undefined;
  } finally {
    sandbox.text = '';
    busyMs += performance.now() - began;
  }
}

async function run(
  pattern: RegExp,
  text: string,
  needsGroups: boolean,
  written: string,
): Promise<Match | null> {
  // oxlint-disable-next-line no-unmodified-loop-condition -- the next turn resets it
  while (busyMs > onLoopMs) await nextTurn();
  const earlier = queued.get(pattern);
  const quick = earlier ? undefined : onLoop(pattern, text);
  if (quick !== undefined) return quick;
  const slow = Promise.resolve(earlier).then(async () => {
    const match = await inTurn(inWorker, { pattern, text, needsGroups });
    if (match === undefined) throw new SlowPattern(written, text);
    return match;
  });
  queued.set(pattern, slow);
  return slow.finally(() => queued.get(pattern) === slow && queued.delete(pattern));
}

/** Rejects with `SlowPattern` if it can't tell in time. */
export function matchPattern(pattern: RegExp, text: string): Promise<Match | null> {
  return run(pattern, text, true, String(pattern));
}

/** Like `matchPattern`, but can answer for more patterns. `written` is how the user wrote it. */
export async function testPattern(
  pattern: RegExp,
  text: string,
  written = String(pattern),
): Promise<boolean> {
  return (await run(pattern, text, false, written)) !== null;
}

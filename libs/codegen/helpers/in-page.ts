import { createHash, randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Frame, type Locator, selectors, test } from '@playwright/test';
import { NotYet } from '../../replay/src/step-deadline.ts';
import type { Call, CallState } from './page/calls.ts';
import { pageTools } from './page/tools.ts';
import { pTimeout } from './stand-ins/timeout.ts';

export type Tools = ReturnType<typeof pageTools>;

// Playwright runs a selector engine apart from the page's scripts, which may have replaced any built-in.
test.beforeAll(async () => {
  const start = (tools: Tools): object => tools.selectorEngine();
  const engine = `(${String(start)})((${String(pageTools)})())`;
  await selectors.register('matinee', engine, { contentScript: true }).catch((error: unknown) => {
    // Another exported file has run in this worker.
    if (!String(error).includes('already registered')) throw error;
  });
});

const kit = createHash('sha256').update(String(pageTools)).digest('hex').slice(0, 12);

/** Runs a function in a frame, through the selector engine. It gets the tools, and the elements named `kept`. */
export async function inFrame<Given, Result>(
  frame: Frame,
  work: ((tools: Tools, elements: Element[], given: Given) => Result) | string,
  given?: Given,
  kept?: string,
): Promise<Awaited<Result>> {
  const call: Call = { id: randomUUID(), work: String(work), given, kept, kit };
  const began = performance.now();
  for (let source: string | undefined; performance.now() - began < 30_000;) {
    const selector = `matinee=call ${btoa(encodeURIComponent(JSON.stringify({ ...call, source })))}`;
    const answer = await frame
      .locator(selector)
      .describe('a look at the page')
      .textContent({ timeout: 10_000 });
    const { state, value } = JSON.parse(answer ?? '') as CallState;
    if (state === 'done') return value as Awaited<Result>;
    if (state === 'failed') throw new Error(String(value));
    source = state === 'needsTools' ? String(pageTools) : undefined;
    if (!source) await sleep(10);
  }
  throw new Error("The page doesn't respond");
}

/** Keeps what a locator matches just now, for `inFrame`. It never waits. */
export async function keep(
  target: Locator,
): Promise<{ frame: Frame; kept: string; count: number }> {
  const kept = randomUUID();
  const count = await target.locator(`matinee=keep ${kept}`).count();
  const isFramed = count > 0 && String(target).includes('contentFrame');
  const [element] = isFramed ? await target.first().elementHandles() : [];
  const frame = await element?.ownerFrame();
  if (isFramed && !frame) throw new Error('Its frame is changing');
  return { frame: frame ?? target.page().mainFrame(), kept, count };
}

/** A locator for the element that has this ref. */
export function elementWith(frame: Frame, ref: string): Locator {
  return frame.locator(`matinee=element ${kit} ${ref}`);
}

/** A page that is hung, or between two documents, gives no answer. */
export function answerTo<Value>(call: Promise<Value>, maxMs = 5000): Promise<Value | NotYet> {
  const fallback = (): NotYet => new NotYet("the page doesn't respond");
  return pTimeout(call, { milliseconds: maxMs, fallback }).catch(
    (error: unknown) => new NotYet(String(error).split('\n', 1).join('')),
  );
}

/** The same where no answer means that the page has moved on. */
export async function unlessGone<Value>(
  call: Promise<Value>,
  maxMs?: number,
): Promise<Value | undefined> {
  const answer = await answerTo(call, maxMs);
  return answer instanceof NotYet ? undefined : answer;
}

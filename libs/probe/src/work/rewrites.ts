// Notes a field that work set off before it was filled changes afterwards, while the test has gone on.
import { aroundCallbacks, inputCount, latestCause, sinceSetOffMs } from './causes.ts';

interface Watch {
  inputs: number;
  value: string;
  /** A later action has changed it, so it no longer holds what was typed. */
  isOver?: boolean;
  rewrittenTo?: string;
}

const later = setTimeout.bind(globalThis);

const maxWatched = 50;
/** A framework draws what a callback has changed within this. */
const renderMs = 50;
const watched = new Map<EventTarget, Watch>();

function valueOf(field: EventTarget): string {
  const { value, textContent } = field as HTMLInputElement;
  return typeof value === 'string' ? value : textContent;
}

let isLookDue = false;

function compare(): void {
  const cause = latestCause();
  for (const [field, watch] of watched) {
    if (watch.isOver || valueOf(field) === watch.value) continue;
    watch.value = valueOf(field);
    const isOwn =
      cause !== 'background' &&
      cause.trigger.inputs <= watch.inputs &&
      sinceSetOffMs() < 2 * renderMs;
    if (isOwn) watch.rewrittenTo = watch.value;
    else watch.isOver = true;
  }
}

function onEdge(isEnd: boolean): void {
  compare();
  if (!isEnd || isLookDue || latestCause() === 'background') return;
  isLookDue = true;
  later(() => ((isLookDue = false), compare()), renderMs);
}

export function watchField(field: EventTarget): void {
  aroundCallbacks(onEdge);
  watched.delete(field);
  watched.set(field, { inputs: inputCount(), value: valueOf(field) });
  const [oldest = field] = watched.keys();
  if (watched.size > maxWatched) watched.delete(oldest);
}

export function rewriteOf(field: EventTarget): string | undefined {
  compare();
  return watched.get(field)?.rewrittenTo;
}

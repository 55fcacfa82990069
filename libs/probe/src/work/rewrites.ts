// Notes a field that the work set off by typing in it changes later, while the test has gone on.
import { type Cause, inputCount, latestCause, onSwitch } from './causes.ts';

interface Watch {
  inputs: number;
  value: string;
  /** A later action has changed it, so it no longer holds what was typed. */
  isOver?: boolean;
  rewrittenTo?: string;
}

const maxWatched = 50;
const watched = new Map<EventTarget, Watch>();

function valueOf(field: EventTarget): string {
  const { value, textContent } = field as HTMLInputElement;
  return typeof value === 'string' ? value : textContent;
}

function compare(cause: Cause): void {
  for (const [field, watch] of watched) {
    if (watch.isOver || valueOf(field) === watch.value) continue;
    watch.value = valueOf(field);
    const isOwn =
      cause !== 'background' &&
      cause.trigger.target === field &&
      cause.trigger.inputs <= watch.inputs;
    if (isOwn) watch.rewrittenTo = watch.value;
    else watch.isOver = true;
  }
}

export function watchField(field: EventTarget): void {
  onSwitch(compare);
  watched.delete(field);
  watched.set(field, { inputs: inputCount(), value: valueOf(field) });
  const [oldest = field] = watched.keys();
  if (watched.size > maxWatched) watched.delete(oldest);
}

export function rewriteOf(field: EventTarget): string | undefined {
  compare(latestCause());
  return watched.get(field)?.rewrittenTo;
}

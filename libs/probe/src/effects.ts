// Tells whether something that we did to one element changed anything else on the page.
import { anyChange } from './tree.ts';
import { ask } from './work/ask.ts';

let watched: { subject: Element; fields: string; hasChanged: boolean } | undefined;

/** A field's value and an address change without a mutation. */
function fieldsBeside(subject: Element): string {
  const fields = [...document.querySelectorAll<HTMLInputElement>('input, select, textarea')];
  const states = fields.map((field) => (field === subject ? '' : `${field.checked}${field.value}`));
  return [location.href, ...states].join('\n');
}

const observer = new MutationObserver((records) => {
  const isElsewhere = records.some(({ target }) => !watched?.subject.contains(target));
  if (!watched || !isElsewhere || ask().isBackground) return;
  watched.hasChanged = true;
  observer.disconnect();
});

export function watchEffects(subject: Element): void {
  watched = { subject, fields: fieldsBeside(subject), hasChanged: false };
  observer.observe(document, anyChange);
}

/** In a new document, the answer is yes. */
export const hadEffects = (): boolean =>
  !watched || watched.hasChanged || watched.fields !== fieldsBeside(watched.subject);

// Tells the words that an app always shows from data, which the next run may not see.
import type { SessionTexts } from '@matinee/replay/authoring';

let ownValues: string[] = [];
let typedTexts = new Set<string>();

export function preferTexts({ values, typed }: SessionTexts): void {
  ownValues = values.map((text) => text.toLowerCase());
  typedTexts = new Set(typed);
}

export const wasTyped = (text: string): boolean => typedTexts.has(text);

/** The recorder writes such a value as its variable, so it finds the next run's own record too. */
export function holdsOwnValue(text: string): boolean {
  const lower = text.toLowerCase();
  return ownValues.some((value) => lower.includes(value));
}

const dateOrTime = /\d:\d\d|\d[-./]\d\d?[-./]\d|\b(ago|just now|today|yesterday)\b/i;
const size = /\d\s?([kmgt]i?b|b|bytes?)\b/i;
const fileName = /[\p{L}\d_)]\.\p{L}[\p{L}\d]{0,5}(?![\p{L}\d.])/u;
const path = /(^|[\s"'(])[~.]?\/[\p{L}\d]|\w:[/\\]|\w\/\w+\/\w/u;

/** A date, a time, an age or a size, which changes though its record stays the same. */
export const holdsMeasure = (text: string): boolean => dateOrTime.test(text) || size.test(text);

const withoutOwnValues = (text: string): string =>
  ownValues.reduce((rest, value) => rest.replaceAll(value, ''), text.toLowerCase());

/** Whether it has a digit that is no part of what this session made up. */
export const hasOtherNumber = (text: string): boolean => /\d/.test(withoutOwnValues(text));

/** The words between a text's numbers: those with the session's own value, or else the opening ones. */
export function wordsAround(text: string): string | undefined {
  const runs = text
    .replaceAll(/\S+/g, (word) => (hasOtherNumber(word) ? '\n' : word))
    .split('\n')
    .map((run) => run.replaceAll(/^[\s\p{P}]+|[\s\p{P}]+$/gu, ''));
  if (holdsOwnValue(text))
    return runs.find(holdsOwnValue) ?? ownValues.find((own) => text.toLowerCase().includes(own));
  // What follows a number is often its unit, as in "5 minutes ago".
  return /\p{L}{3}/u.test(runs[0] ?? '') ? runs[0] : undefined;
}

/** Of "TASK-12: Fix it", where the session made up the title, only that will be there again. */
export function lastingPartOf(text: string): string {
  return (holdsOwnValue(text) && hasOtherNumber(text) && wordsAround(text)) || text;
}

/** A measure, a file name, a path or a long number, in a text that doesn't name the session's record. */
export function holdsChangingData(text: string): boolean {
  if (holdsOwnValue(text)) return false;
  return holdsMeasure(text) || fileName.test(text) || path.test(text) || /\d{3}/.test(text);
}

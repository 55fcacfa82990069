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

/** Of "Order 48213, placed at 14:02", only the session's own value will be there again. */
export function lastingPartOf(text: string): string {
  const word = holdsOwnValue(text) && holdsChangingData(text) ? text.split(/[\s,;]+/).find(holdsOwnValue) : undefined;
  return word ?? text;
}

/** A measure, a file name, a path or a long number, other than what this session made up. */
export function holdsChangingData(text: string): boolean {
  const rest = text
    .split(/\s+/)
    .filter((word) => !holdsOwnValue(word))
    .join(' ');
  return holdsMeasure(rest) || fileName.test(rest) || path.test(rest) || /\d{3}/.test(rest);
}

// Takes out of a text what differs from one run to the next.
import { wordsOf } from './words.ts';

export const anyText = '{text}';
const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** No person writes a word that keeps changing its case, or one this long. */
export const isRandom = (word: string): boolean =>
  /^[a-z]{16,}$/.test(word) ||
  (word.length >= 8 && (word.match(/[A-Z](?![a-z]{2})/g)?.length ?? 0) >= 3 && /[a-z]/.test(word));

/** In `order17` and `v2` the word counts. In `a3f9c1` nothing does. */
function idIn(word: string): string {
  const [, stem] = /^([a-z]*[g-z][a-z]*)\d+$/i.exec(word) ?? [];
  return stem === undefined || isRandom(word) ? '*' : `${stem}*`;
}

export function withoutIds(text: string): string {
  return text
    .replaceAll(uuid, '*')
    .replaceAll(/[\w-]{16,}/g, (token) => (isRandom(token) ? '*' : token))
    .replaceAll(/[A-Za-z\d]+/g, (word) => (/\d/.test(word) || isRandom(word) ? idIn(word) : word))
    .replaceAll(/\*([-_.:]?\*)+/g, '*');
}

/** Also where a value has been made into a slug. */
export function withoutValues(text: string, values: string[]): string {
  const patterns = values
    .filter((value) => value.length >= 3 && value.length <= 200)
    .map((value) => wordsOf(value).join(String.raw`[^\p{L}\p{N}/]*`))
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length);
  if (patterns.length === 0) return text;
  const pattern = `(?<![\\p{L}\\p{N}])(${patterns.join('|')})(?![\\p{L}\\p{N}])`;
  return text.replaceAll(new RegExp(pattern, 'giu'), anyText);
}

/** Such as a path or a file's name. */
export const generalised = (text: string, values: string[]): string =>
  withoutIds(withoutValues(text.slice(0, 300), values));

/** Tells values apart, and is too short to give one away. */
export function digestOf(value: string): string {
  let sum = 0;
  for (const letter of value) sum = (sum * 31 + letter.charCodeAt(0)) % 46_649;
  return sum.toString(36);
}

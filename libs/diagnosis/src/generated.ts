// What differs from run to run by design, and so must not count as a difference.
import { generatedValue } from '@matinee/steps';

export type Generalise = (text: string) => string;

const maxNames = 100;
/** A shorter value, such as a first name, is also a part of other words. */
const minUnmistakable = 8;

/** Such as `random.word`, for each template in the data. */
export function randomNamesIn(data: unknown): string[] {
  const names = JSON.stringify(data).match(/(?<=\{\{\s{0,9})random\.[^\s{}"\\]+/g);
  return [...new Set(names)].slice(0, maxNames);
}

/** Finds a value also as an app puts it into an address: "Ada Berg" as `ada-berg` or `Ada%20Berg`. */
function patternFor(value: string): RegExp {
  const words = value.split(/[^a-z\d]+/i).join('(?:%[\\da-f]{2}|[^a-z\\d])?');
  return new RegExp(value.length < minUnmistakable ? `(?<![a-z])${words}(?![a-z])` : words, 'gi');
}

/** Puts `{{random.word}}` back in place of the word that a run with this seed got for it. */
export function generaliser(names: string[], seed: string | undefined): Generalise {
  const patterns = (seed === undefined ? [] : names)
    .map((name) => ({ name, value: generatedValue(name, { seed: seed ?? '', now: new Date() }) }))
    .flatMap(({ name, value }) => (value ? { name, value } : []))
    .toSorted((a, b) => b.value.length - a.value.length)
    .map(({ name, value }) => ({ name, pattern: patternFor(value) }));
  return (text) =>
    patterns.reduce((rest, { name, pattern }) => rest.replace(pattern, () => `{{${name}}}`), text);
}

/** No word of a language has six consonants in a row, while most random ones do. */
const looksLikeId = (word: string): boolean =>
  (word.length >= 6 && /\d/.test(word)) || (word.length >= 8 && /[^aeiouy]{6}/i.test(word));

const isToken = (word: string): boolean =>
  [/\d/, /[a-z]/, /[A-Z]/].every((kind) => kind.test(word));

/** With a star for each id, time and generated value. A short number stays. */
export function withoutIds(text: string): string {
  return text
    .replaceAll(/\{\{random\.[^{}]+\}\}|[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi, '*')
    .replaceAll(/\d{4}-\d\d-\d\d(T[\d:.]+Z?)?|\d\d?:\d\d(:\d\d)?/g, '*')
    .replaceAll(/[\w-]{16,}/g, (word) => (isToken(word) ? '*' : word))
    .replaceAll(/[a-z\d]+/gi, (word) => (looksLikeId(word) ? '*' : word));
}

/** An address as it is in every deployment: without the base URL, or else without its origin. */
export function withoutDeployment(text: string, baseUrl = ''): string {
  const base = baseUrl.replace(/\/$/, '');
  return text.replaceAll(/https?:\/\/[^\s"]+/g, (address) =>
    base !== '' && `${address}/`.startsWith(`${base}/`)
      ? address.slice(base.length)
      : address.replace(/^\w+:\/\/[^/?#]*/, ''),
  );
}

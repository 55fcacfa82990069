// Puts a request in terms that hold from one run to the next, and compares it with one that was kept.
import type { Address } from './effect.ts';
import { wordsOf } from './words.ts';

/** What the run knows of the addresses that it sees. */
export interface Surroundings {
  isOwnSite: (url: string) => boolean;
  baseUrl?: string;
  /** What the test typed, and what its variables stood for. */
  values: string[];
}

const anyText = '{text}';
const maxFields = 40;
const maxBody = 1_000_000;
/** One address can serve many operations, and then one of these names the operation. */
const verbField = /^(_method|method|_?action|op|operation(Name)?|cmd|command|intent|do|query)=/;
const secretField = /token|key|secret|session|auth|sig|code|csrf|nonce|state|pass/i;
const constant = /^[A-Za-z][A-Za-z_.:-]{0,39}$/;
const uuid = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/gi;

/** A token of this length that keeps changing its case was made by no person. */
const isRandom = (word: string): boolean =>
  word.length >= 8 && (word.match(/[A-Z](?![a-z]{2})/g)?.length ?? 0) >= 3 && /[a-z]/.test(word);

function withoutIds(text: string): string {
  return text
    .replaceAll(uuid, '*')
    .replaceAll(/[\w-]{16,}/g, (token) => (isRandom(token) ? '*' : token))
    .replaceAll(/[A-Za-z\d]+/g, (word) => (/\d/.test(word) || isRandom(word) ? idIn(word) : word))
    .replaceAll(/\*([-_.:]?\*)+/g, '*');
}

/** In `order17` and `v2` the word counts. In `a3f9c1` nothing does. */
function idIn(word: string): string {
  const [, stem] = /^([a-z]*[g-z][a-z]*)\d+$/i.exec(word) ?? [];
  return stem === undefined || isRandom(word) ? '*' : `${stem}*`;
}

function withoutValues(text: string, values: string[]): string {
  const patterns = values
    .filter((value) => value.length >= 3 && value.length <= 200)
    .map((value) => wordsOf(value).join(String.raw`[^\p{L}\p{N}/]*`))
    .filter(Boolean)
    .toSorted((a, b) => b.length - a.length);
  if (patterns.length === 0) return text;
  const pattern = `(?<![\\p{L}\\p{N}])(${patterns.join('|')})(?![\\p{L}\\p{N}])`;
  return text.replaceAll(new RegExp(pattern, 'giu'), anyText);
}

const decoded = (path: string): string =>
  new URLSearchParams(`p=${path.replaceAll('&', '%26').replaceAll(/%2F/gi, ' ')}`).get('p') ?? path;

/** Tells values apart, and is too short to give one away. */
function digestOf(value: string): string {
  let sum = 0;
  for (const letter of value) sum = (sum * 31 + letter.charCodeAt(0)) % 46_649;
  return `#${sum.toString(36)}`;
}

function jsonEntries(value: unknown, prefix = '', depth = 0): [string, unknown][] {
  if (depth === 0 && Array.isArray(value)) return jsonEntries(value[0]);
  const isNested = typeof value === 'object' && value !== null && !Array.isArray(value);
  if (!isNested || depth === 3) return prefix ? [[prefix, value]] : [];
  return Object.entries(value)
    .slice(0, maxFields)
    .flatMap(([name, inner]) => jsonEntries(inner, prefix ? `${prefix}.${name}` : name, depth + 1));
}

function entriesOf(body: string): [string, unknown][] {
  if (body.length > maxBody) return [];
  if (body.startsWith('--'))
    return [...body.matchAll(/; name="([^"]*)"\r\n\r\n([^\r]*)/g)].map(([, name = '', value]) => [
      name,
      value,
    ]);
  if (/^[\w.%[\]$-]+=\S*$/.test(body)) return [...new URLSearchParams(body)];
  try {
    return jsonEntries(JSON.parse(body));
  } catch {
    return [];
  }
}

/** A field's name, with its value where that looks like a choice of the app's and not like data. */
function fieldOf([given, value]: [string, unknown], values: string[]): string {
  const name = withoutIds(withoutValues(given.slice(0, 100), values));
  if (typeof value === 'boolean') return `${name}=${value}`;
  if (typeof value !== 'string' || secretField.test(name)) return name;
  if (name === 'query') {
    const graphQl = /^\s*(?:query|mutation)?[^{]{0,500}\{\s*(\w{1,60})/.exec(value);
    return graphQl ? `query=${graphQl[1]}` : name;
  }
  if (!constant.test(value) || withoutIds(withoutValues(value, values)) !== value) return name;
  return `${name}=${verbField.test(`${name}=`) ? value : digestOf(value)}`;
}

export function addressOf(
  { url: given, body = '' }: { url: string; body?: string },
  { isOwnSite, baseUrl = '', values }: Surroundings,
): Address {
  const url = new URL(given);
  const [route = '', routeQuery] = url.hash.split('?');
  const base = URL.parse(baseUrl)?.pathname.replace(/\/$/, '') ?? '';
  const own = url.pathname.startsWith(`${base}/`) ? url.pathname.slice(base.length) : url.pathname;
  const path = decoded(own.replace(/;.*/, '') + route.replace(/^#$|=.*/, '')).slice(0, 300);
  const entries = [...url.searchParams, ...new URLSearchParams(routeQuery), ...entriesOf(body)];
  const fields = new Set(entries.slice(0, maxFields).map((entry) => fieldOf(entry, values)));
  const host = isOwnSite(given) ? '' : `//${withoutIds(url.hostname)}`;
  return {
    path: host + withoutIds(withoutValues(path, values)).replace(/^\/+/, '/'),
    fields: fields.size > 0 ? [...fields].toSorted() : undefined,
  };
}

/** Such as a file's name, without its date or number. */
export const generalised = (name: string, values: string[]): string =>
  withoutIds(withoutValues(name.slice(0, 300), values));

/** No route is named with a space or a quote, so such a segment is the title of a record. */
const isTitle = (segment: string): boolean => /[ '"%$]|^\{text\}$/.test(segment);

/** `{text}` stands for any text within one segment. Unless `isStrict`, so does a title. */
export function fits(kept: string, now: string, isStrict = true): boolean {
  const [patterns, segments] = [kept, now].map((path) => path.replace(/(.)\/$/, '$1').split('/'));
  return (
    patterns?.length === segments?.length &&
    (patterns ?? []).every((pattern, at) => {
      const [start = '', ...rest] = pattern.split(anyText);
      const segment = segments?.[at] ?? '';
      if (!isStrict && isTitle(pattern) && isTitle(segment)) return true;
      if (rest.length === 0) return pattern === segment;
      return (
        segment.startsWith(start) && segment.slice(start.length + 1).endsWith(rest.at(-1) ?? '')
      );
    })
  );
}

const nameOf = (field: string): string => field.replace(/=.*/s, '');
export const verbsOf = ({ fields = [] }: Address): string[] =>
  fields.filter((field) => verbField.test(field));

/** The fields that make it another operation. `isStrict` counts every choice, and not only its name. */
export function otherFields(kept: Address, now: Address, isStrict: boolean): string[] {
  const [was, is] = [kept.fields ?? [], now.fields ?? []];
  const lost = was.filter((field) => !is.includes(field));
  const gained = is.filter((field) => !was.includes(field));
  const isChoice = (field: string): boolean =>
    isStrict ? field.includes('=') : verbField.test(field);
  // A value that is data in one run can look like a choice in another.
  const isDataIn = (fields: string[], field: string): boolean =>
    !verbField.test(field) && fields.includes(nameOf(field));
  const choices = [
    ...gained.filter((field) => isChoice(field) && !isDataIn(was, field)),
    ...lost.filter((field) => isChoice(field) && !isDataIn(is, field)),
  ];
  if (choices.length > 0 || !isStrict) return [...new Set(choices.map(nameOf))];
  const onlyIn = (fields: string[], others: string[]): string[] =>
    fields.map(nameOf).filter((name) => !others.map(nameOf).includes(name));
  return onlyIn(lost, is).length > 0 ? onlyIn(gained, was) : [];
}

// The fields of a request. One address can serve many operations, and then they tell which it is.
import { anyText, digestOf, generalised, isRandom, withoutValues } from './generalising.ts';

export type Entry = [name: string, value: unknown];

/**
 * A field is kept as `name` if its value is data, `name=word` if it names an operation, `name=#digest`
 * for a word or a truth value, and `name=~digest` for anything else.
 *
 * - `words`: a word must not have turned into another.
 * - `values`: nor must any other value.
 * - `all`: nor may a field with a value have come or gone.
 */
export type Rigour = 'words' | 'values' | 'all';

const maxEntries = 50;
const maxDepth = 6;
const maxItems = 3;
const maxBody = 1_000_000;
const maxValue = 2000;
const verbName = /^(_method|method|_?action|op|operation(Name)?|cmd|command|intent|do|query)$/;
const idName = /(^|[._[-])(ids?|uuid|pk|slug|ref)(\]|\.\d)?$|[a-z]Ids?(\.\d)?$/;
const passingName =
  /token|secret|session|auth(?!or)|signature|csrf|nonce|pass|api.?key|cursor|locale|(^|[._-])(_|t|ts|rev|version|seq|lang|time|timestamp|created|modified|updated)(_?at)?$/i;
const word = /^[A-Za-z][A-Za-z_.:-]{0,39}$/;

/** Such as a token, a hash or a moment in time. */
const isPassing = (text: string): boolean =>
  /\d{9}|\d:\d\d:\d\d/.test(text) ||
  (text.match(/[A-Za-z\d]{6,}/g) ?? []).some(
    (part) => isRandom(part) || /\d[a-z]+\d|[a-z]\d+[a-z]/i.test(part),
  );

function jsonEntries(value: unknown, name = '', depth = 0): Entry[] {
  if (typeof value !== 'object' || value === null) return [[name || 'body', value]];
  if (depth === maxDepth) return [[name, JSON.stringify(value)]];
  const parts: Entry[] = Array.isArray(value)
    ? [['length', value.length], ...Object.entries(value.slice(0, maxItems))]
    : Object.entries(value).slice(0, maxEntries);
  const entries: Entry[] = [];
  for (const [key, inner] of parts)
    if (entries.length < maxEntries)
      entries.push(...jsonEntries(inner, name ? `${name}.${key}` : key, depth + 1));
  return entries;
}

export function bodyEntries(body: string): Entry[] {
  if (body === '' || body.length > maxBody) return [];
  if (body.startsWith('--')) {
    const parts = body.matchAll(/; name="([^"]*)"\r\n\r\n([^\r]*)/g);
    return [...parts].map(([, name = '', value]) => [name, value]);
  }
  if (/^[\w.%[\]$-]+=\S*$/.test(body)) return [...new URLSearchParams(body)];
  try {
    return jsonEntries(JSON.parse(body));
  } catch {
    return [['body', body]];
  }
}

function fieldOf([given, value]: Entry, values: string[]): string[] {
  const name = given
    .split('.')
    .map((part) => (/^\d$/.test(part) ? part : generalised(part, values)))
    .join('.')
    .slice(0, 200);
  const text = String(value).slice(0, maxValue);
  if (typeof value === 'boolean') return [`${name}=#${text}`];
  const [, operation] = /^\s*(?:query|mutation)?[^{]{0,500}\{\s*(\w{1,60})/.exec(text) ?? [];
  if (name === 'query' && operation)
    return [
      `query=${operation}`,
      ...fieldOf(['query.text', text.replaceAll(/\s|\d/g, '')], values),
    ];
  const isData =
    idName.test(name) ||
    passingName.test(name) ||
    isPassing(text) ||
    values.includes(text) ||
    withoutValues(text, values).includes(anyText);
  if (isData) return [name];
  if (!word.test(text)) return [`${name}=~${digestOf(text)}`];
  return [`${name}=${verbName.test(name) && name !== 'query' ? text : `#${digestOf(text)}`}`];
}

export function fieldsOf(
  entries: Entry[],
  headers: Record<string, string>,
  values: string[],
): string[] {
  const named = Object.entries(headers)
    .filter(([name]) => /(action|operation(-name)?|method(-override)?|amz-target)$/i.test(name))
    .map(([name, value]) => `${name.toLowerCase()}=~${digestOf(value)}`);
  const own = entries.slice(0, maxEntries).flatMap((entry) => fieldOf(entry, values));
  return [...new Set([...named, ...own])].slice(0, maxEntries).toSorted();
}

export const idsIn = (entries: Entry[]): unknown[] =>
  entries.filter(([name]) => idName.test(name)).map(([, value]) => value);

const nameOf = (field: string): string => field.replace(/=.*/s, '');
export const isVerb = (field: string): boolean => /=[^#~]/.test(field);

/** The names of the fields that make it another operation. */
export function otherFields(was: string[], is: string[], rigour: Rigour): string[] {
  const lost = was.filter((field) => !is.includes(field));
  const gained = is.filter((field) => !was.includes(field));
  const counts = (field: string, others: string[]): boolean => {
    if (!field.includes('=') || isVerb(field)) return isVerb(field);
    const other = others.find((each) => nameOf(each) === nameOf(field));
    // A value that is data in one run can look like a choice in another.
    if (other === undefined || !other.includes('=')) return other === undefined && rigour === 'all';
    return rigour !== 'words' || (field.includes('=#') && other.includes('=#'));
  };
  const choices = [
    ...gained.filter((field) => counts(field, was)),
    ...lost.filter((field) => counts(field, is)),
  ];
  if (choices.length > 0 || rigour !== 'all') return [...new Set(choices.map(nameOf))];
  const onlyIn = (fields: string[], others: string[]): string[] =>
    fields.map(nameOf).filter((name) => !others.map(nameOf).includes(name));
  return onlyIn(lost, is).length > 0 ? onlyIn(gained, was) : [];
}

// Writes a test's data as Python. Whatever it says stays inside a string.
import { expand } from '@matinee/steps';

/** JSON's escapes are Python's too. */
export const literal = (text: string): string => JSON.stringify(text);

export const comment = (text: string): string => `# ${text.replaceAll(/[\s\p{Cc}]+/gu, ' ')}`;

function template(text: string): string {
  const names: string[] = [];
  // No text of a test can hold this mark, as it is new each time.
  const mark = crypto.randomUUID();
  const parts = expand(text, (name) => (names.push(name), mark)).split(mark);
  const pieces = parts.flatMap((part, index) => [
    ...(part === '' ? [] : [literal(part)]),
    ...(index < names.length ? [`v[${literal(names[index] ?? '')}]`] : []),
  ]);
  return pieces.join(' + ') || '""';
}

/** Strings are templates, which read the variables `v`. */
export function value(given: unknown): string {
  if (typeof given === 'string') return template(given);
  if (typeof given === 'boolean') return given ? 'True' : 'False';
  if (typeof given === 'number') return String(given);
  if (Array.isArray(given)) return `[${given.map(value).join(', ')}]`;
  if (given === undefined || given === null) return 'None';
  const entries = Object.entries(given).filter(([, inner]) => inner !== undefined);
  return `{${entries.map(([name, inner]) => `${literal(name)}: ${value(inner)}`).join(', ')}}`;
}

export function call(
  name: string,
  given: unknown[] = [],
  named: Record<string, unknown> = {},
): string {
  const keywords = Object.entries(named).flatMap(([key, inner]) =>
    inner === undefined ? [] : `${key}=${value(inner)}`,
  );
  return `app.${name}(${[...given.map(value), ...keywords].join(', ')})`;
}

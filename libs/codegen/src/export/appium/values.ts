// Writes a test's data as Python. Whatever it says stays inside a string.
import { partsOf } from '../input.ts';

/** JSON's escapes are Python's too. */
export const literal = (text: string): string => JSON.stringify(text);

export const comment = (text: string): string => `# ${text.replaceAll(/[\s\p{Cc}]+/gu, ' ')}`;

function template(text: string): string {
  const pieces = partsOf(text).flatMap((part, index) =>
    index % 2 === 1 ? `v[${literal(part)}]` : part === '' ? [] : literal(part),
  );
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

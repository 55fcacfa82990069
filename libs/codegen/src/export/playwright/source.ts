/** Lines of generated code. */
export type Lines = string[];

const escapes: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Makes text safe between quotes: nothing in it can end the line or hide from a reader. */
function escape(text: string): string {
  return text
    .replaceAll('\\', '\\\\')
    .replaceAll(
      /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu,
      (character) => escapes[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`,
    );
}

export const quote = (text: string): string => `'${escape(text).replaceAll("'", "\\'")}'`;

export const templateText = (text: string): string =>
  escape(text).replaceAll(/`|\$(?=\{|$)/g, '\\$&');

export const comment = (text: string): string =>
  `// ${text.replaceAll(/[\s\p{Cc}\p{Cf}]+/gu, ' ')}`.trimEnd();

const isIdentifier = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

export const member = (object: string, name: string): string =>
  isIdentifier(name) ? `${object}.${name}` : `${object}[${quote(name)}]`;

export const number = (value: number): string =>
  Number.isInteger(value) && value >= 10_000 && value < 1e15
    ? value.toLocaleString('en-US').replaceAll(',', '_')
    : String(value);

export const list = (items: string[]): string => `[${items.join(', ')}]`;

/** Names, each with the code of its value. Those with no code are left out. */
export type Fields = Record<string, string | undefined>;

export function properties(fields: Fields): string[] {
  return Object.entries(fields).flatMap(([name, code]) => {
    if (code === undefined) return [];
    if (name === '__proto__') return `[${quote(name)}]: ${code}`;
    if (!isIdentifier(name)) return `${quote(name)}: ${code}`;
    return name === code ? name : `${name}: ${code}`;
  });
}

/** An object literal, or nothing if it would be empty. */
export function options(fields: Fields): string | undefined {
  const given = properties(fields);
  return given.length > 0 ? `{ ${given.join(', ')} }` : undefined;
}

export function call(callee: string, ...parameters: (string | undefined)[]): string {
  const given = parameters.slice(0, parameters.findLastIndex(Boolean) + 1);
  return `${callee}(${given.map((parameter) => parameter ?? 'undefined').join(', ')})`;
}

/** The code for a JSON value. `text` gives the code for each string in it. */
export function literal(value: unknown, text: (text: string) => string): string | undefined {
  if (value === undefined) return undefined;
  if (typeof value === 'string') return text(value);
  if (typeof value === 'number') return number(value);
  if (Array.isArray(value)) return list(value.map((item) => literal(item, text) ?? 'null'));
  if (value === null || typeof value !== 'object') return JSON.stringify(value);
  const fields = Object.entries(value).map(
    ([name, inner]) => [name, literal(inner, text)] as const,
  );
  return options(Object.fromEntries(fields)) ?? '{}';
}

export const block = (opening: string, body: Lines, closing = '}'): Lines => [
  opening,
  ...body.map((line) => (line === '' ? '' : `  ${line}`)),
  closing,
];

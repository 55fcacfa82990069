export const messageOf = (error: unknown): string =>
  error instanceof Error ? error.message : String(error);

/** The code that Node or a client library gave an error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  const code: unknown = Reflect.get(Object(error), 'code');
  return typeof code === 'string' || typeof code === 'number' ? String(code) : undefined;
}

/** Something that the person at the terminal has to correct. It is printed plainly, and exits 2. */
export class BadInput extends Error {}

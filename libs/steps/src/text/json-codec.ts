import { z } from 'zod';

export type JsonCodec<Value> = z.ZodCodec<z.ZodString, z.ZodType<Value, Value>>;

/**
 * Reads and writes a document that is kept as JSON text. The schema only checks it: `decode` gives
 * it as it was written, with its fields in their order, none dropped and no default filled in.
 */
export function jsonCodec<Value>(
  name: string,
  schema: z.ZodType<unknown, Value>,
): JsonCodec<Value> {
  const damaged = (cause: string): Error => new Error(`A stored ${name} is damaged: ${cause}`);
  return z.codec(z.string(), z.custom<Value>(), {
    encode: (value) => JSON.stringify(value),
    decode(text) {
      let value: unknown;
      try {
        value = JSON.parse(text);
      } catch {
        // The parser's message quotes the text, which may be a secret.
        throw damaged('it is not JSON');
      }
      const [issue] = schema.safeParse(value).error?.issues ?? [];
      if (issue) throw damaged(`${issue.path.join('.') || 'the whole'}: ${issue.message}`);
      return value as Value;
    },
  });
}

/**
 * Checks only the given fields of a document. This suits one that was validated when it was saved,
 * as it must still open after the rules have become stricter, and one that is too large to check at each read.
 */
export function outlineOf<Value extends object>(fields: {
  [Name in keyof Value]?: z.ZodType;
}): z.ZodType<Value, Value> {
  return z.object(fields as z.ZodRawShape) as z.ZodType as z.ZodType<Value, Value>;
}

/** A list whose items are not looked into. */
export const anyList = z.custom<unknown[]>(Array.isArray, 'expected a list');

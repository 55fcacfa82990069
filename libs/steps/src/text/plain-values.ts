import type { z } from 'zod';
import { maxValues, sizeLimit } from '../size.ts';
import { InvalidInput, maxDepth, type Problem, validate } from '../validation.ts';
import { changedNumber, keepsItsDigits } from './numbers.ts';

const maxCharacters = 50_000_000;

/** Writes out what aliases share, and refuses those that multiply or contain themselves. */
export function plainCopy(root: unknown): unknown {
  let values = 0;
  let characters = 0;
  function copy(value: unknown, depth: number): unknown {
    if (typeof value === 'string') characters += value.length;
    if (++values > maxValues || characters > maxCharacters)
      throw new Error(
        `the test is too large: with any aliases written out, it can hold at most ${sizeLimit}`,
      );
    if (depth > maxDepth) throw new Error(`the test is nested more than ${maxDepth} levels deep`);
    if (value === null || typeof value !== 'object') return value;
    if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
    return Object.fromEntries(
      Object.entries(value).map(([name, inner]) => [name, copy(inner, depth + 1)]),
    );
  }
  return copy(root, 0);
}

function* pathsWantingText(
  issues: z.core.$ZodIssue[],
  base: PropertyKey[] = [],
): Generator<PropertyKey[]> {
  for (const issue of issues) {
    const path = [...base, ...issue.path];
    if (issue.code === 'invalid_type' && issue.expected === 'string') yield path;
    if (issue.code === 'invalid_union') yield* pathsWantingText(issue.errors.flat(), path);
  }
}

const valueAt = (root: unknown, path: PropertyKey[]): unknown =>
  path.reduce<unknown>((value, part) => Reflect.get(Object(value), part), root);

/** Where the schema wants text, puts back what was written: `007` is not 7, nor `1.50` 1.5. */
export function keepSourceText(schema: z.ZodType, value: unknown, written: unknown): unknown {
  for (const path of pathsWantingText(schema.safeParse(value).error?.issues ?? [])) {
    const text = valueAt(written, path);
    const field = path.at(-1);
    if (typeof text === 'string' && field !== undefined)
      Reflect.set(Object(valueAt(value, path.slice(0, -1))), field, text);
  }
  return value;
}

/** The numbers in `json` bodies that would be sent as other digits than were written. */
export function changedNumbers(
  value: unknown,
  written: unknown,
  path: Problem['path'] = [],
): Problem[] {
  if (typeof value === 'number' && typeof written === 'string' && path.includes('json'))
    return keepsItsDigits(written) ? [] : [{ path, message: changedNumber(written, value) }];
  if (value === null || typeof value !== 'object') return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    changedNumbers(inner, valueAt(written, [name]), [
      ...path,
      Array.isArray(value) ? Number(name) : name,
    ]),
  );
}

const asText = (_name: string, value: unknown): unknown =>
  typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;

/** As `validate`, but a number or `true` is taken where text is wanted, as it is in a test file. */
export function validateJson<Output>(schema: z.ZodType<Output>, value: unknown): Output {
  try {
    return validate(schema, value);
  } catch (error) {
    if (!(error instanceof InvalidInput) || !error.message.includes('must be text')) throw error;
    return validate(
      schema,
      keepSourceText(schema, value, JSON.parse(JSON.stringify(value, asText))),
    );
  }
}

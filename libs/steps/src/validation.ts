import { distance } from 'fastest-levenshtein';
import { z } from 'zod';

export interface Problem {
  path: (string | number)[];
  message: string;
}

/** Input that its author has to correct. The message lists each problem with its place. */
export class InvalidInput extends Error {
  constructor(readonly problems: Problem[]) {
    super(
      problems
        .map(({ path, message }) => (path.length > 0 ? `${formatPath(path)}: ${message}` : message))
        .join('\n'),
    );
  }
}

export function formatPath(path: Problem['path']): string {
  return z.core.toDotPath(path);
}

const maxSuggested = 1000;

/** A sentence to append, naming the valid name that is nearest to a wrong one. */
export function suggestName(given: string, valid: Iterable<string>): string {
  const wanted = given.slice(0, 100).toLowerCase();
  const [nearest] = [...valid]
    .slice(0, maxSuggested)
    .map((name) => ({ name, gap: distance(wanted, name.slice(0, 200).toLowerCase()) }))
    .toSorted((a, b) => a.gap - b.gap);
  if (!nearest) return '';
  return nearest.gap <= Math.max(2, wanted.length / 2)
    ? `. Did you mean "${nearest.name}"?`
    : `. The nearest valid name is "${nearest.name}".`;
}

const kinds: Record<string, string> = {
  string: 'text',
  int: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a set of fields',
  record: 'a set of fields',
};

function shown(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  return value !== null && typeof value === 'object'
    ? 'a set of fields'
    : JSON.stringify(value).slice(0, 80);
}

function explainChoice(field: string, given: unknown, valid: readonly unknown[]): string {
  const names = valid.map(String);
  if (given === undefined) return 'is required';
  if (names.length <= 6) return `must be one of ${names.join(', ')}, not ${shown(given)}`;
  return `unknown ${field} ${shown(given)}${typeof given === 'string' ? suggestName(given, names) : ''}`;
}

const explain: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === 'invalid_type') {
    if (issue.input === undefined) return 'is required';
    const wanted = `must be ${kinds[issue.expected] ?? issue.expected}, not ${shown(issue.input)}`;
    const isGrouped =
      issue.expected === 'number' &&
      typeof issue.input === 'string' &&
      /^-?\d+([,\s]\d+)+(\.\d+)?$/.test(issue.input);
    return isGrouped
      ? `${wanted}. Write it without commas or spaces, and a fraction with a point`
      : wanted;
  }
  if (issue.code === 'invalid_value') return explainChoice('value', issue.input, issue.values);
  if (issue.code === 'too_small' && issue.minimum === 1 && issue.origin !== 'number')
    return "can't be empty";
  if (issue.code === 'unrecognized_keys' && issue.inst instanceof z.ZodObject) {
    const [field = ''] = issue.keys;
    return `unknown field "${field}"${suggestName(field, Object.keys(issue.inst.shape))}`;
  }
  if (
    issue.code === 'invalid_union' &&
    issue.discriminator !== undefined &&
    Array.isArray(issue.options)
  ) {
    return explainChoice(
      issue.discriminator,
      Reflect.get(Object(issue.input), issue.discriminator),
      issue.options,
    );
  }
  return undefined;
};

const isWrongKind = (issues: z.core.$ZodIssue[]): boolean =>
  issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0);

function problemsIn(issue: z.core.$ZodIssue, base: Problem['path']): Problem[] {
  const path = [...base, ...issue.path.filter((part) => typeof part !== 'symbol')];
  if (issue.code === 'invalid_union' && issue.errors.length > 0) {
    // The branch of the same kind as the input is the one that its author meant.
    const meant = issue.errors.find((issues) => !isWrongKind(issues)) ?? issue.errors[0] ?? [];
    return meant.slice(0, maxProblems).flatMap((inner) => problemsIn(inner, path));
  }
  if (issue.code === 'invalid_key') return issue.issues.flatMap((inner) => problemsIn(inner, path));
  if (issue.code === 'unrecognized_keys')
    return [{ path: [...path, ...issue.keys.slice(0, 1)], message: issue.message }];
  if (issue.code === 'custom' && Array.isArray(issue.params?.valid)) {
    return [
      {
        path,
        message:
          issue.message + suggestName(String(issue.params.given), issue.params.valid.map(String)),
      },
    ];
  }
  return [{ path, message: issue.message }];
}

export const maxDepth = 64;
export const maxProblems = 20;

function isTooDeep(value: unknown, depth: number): boolean {
  if (value === null || typeof value !== 'object' || ArrayBuffer.isView(value)) return false;
  return depth > maxDepth || Object.values(value).some((inner) => isTooDeep(inner, depth + 1));
}

/** Parses input from a person, or throws InvalidInput. */
export function validate<Output>(schema: z.ZodType<Output>, input: unknown): Output {
  if (isTooDeep(input, 0)) throw tooDeep();
  const result = schema.safeParse(input, { error: explain });
  if (result.success) return result.data;
  const problems = result.error.issues
    .slice(0, maxProblems)
    .flatMap((issue) => problemsIn(issue, []))
    .slice(0, maxProblems);
  // A misspelt field is the cause of the missing one, so it is named first.
  const misspelt = (problem: Problem): number =>
    Number(problem.message.startsWith('unknown field'));
  throw new InvalidInput(problems.toSorted((a, b) => misspelt(b) - misspelt(a)));
}

/** A refusal of a whole input, with no place in it. */
export const invalidInput = (message: string): InvalidInput =>
  new InvalidInput([{ path: [], message }]);

export const tooDeep = (): InvalidInput =>
  invalidInput(`the input is nested more than ${maxDepth} levels deep`);

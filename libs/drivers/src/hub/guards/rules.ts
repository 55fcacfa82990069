import { invalidArgument, notAllowed } from '../errors.ts';
import type { SessionFiles } from '../files.ts';

export type Fields = Record<string, unknown>;

/** What the guards need to know of a session. */
export interface Bounds {
  files: SessionFiles;
  /** The ids of tabs that belong to the driver. Script in one could send any CDP command. */
  hiddenTargets: string[];
  /** Keys that type nothing, where WebDriver's null key won't do. */
  silentKeys?: string;
}

/** Gives the parameters to send in place of the client's, or throws. */
export type Check = (params: Fields, bounds: Bounds) => Fields;

export function fieldsOf(value: unknown = {}): Fields {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw invalidArgument('Expected a JSON object');
  return value as Fields;
}

/** Refuses any other parameter, as a later browser may add one that names a file. */
export function only(params: Fields, ...names: string[]): Fields {
  const other = Object.keys(params).find((name) => !names.includes(name) && params[name] !== null);
  if (other !== undefined) throw notAllowed(`the parameter ${other}`);
  return params;
}

/** A guard from the commands that are allowed as they are, by domain, and those that need a look. */
export function guardOf(plain: Record<string, string>, checks: Record<string, Check>) {
  const allowed = new Set(
    Object.entries(plain).flatMap(([domain, names]) =>
      names.split(/\s+/).map((name) => `${domain}.${name}`),
    ),
  );
  return (method: unknown, params: unknown, bounds: Bounds): Fields => {
    if (typeof method !== 'string') throw invalidArgument('A command needs a method');
    const check = Object.hasOwn(checks, method) ? checks[method] : undefined;
    if (check) return check(fieldsOf(params), bounds);
    if (allowed.has(method) || allowed.has(method.replace(/\.\w+$/, '.*'))) return fieldsOf(params);
    throw notAllowed(method);
  };
}

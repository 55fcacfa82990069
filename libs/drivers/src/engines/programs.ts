import type { LaunchOptions } from 'playwright-core';
import which from 'which';
import type { LaunchSettings } from './way.ts';

/** What a variable names, else the first of these that is there, by its path or on PATH. */
export function findProgram(variable: string, candidates: string[]): string | undefined {
  if (process.env[variable]) return process.env[variable];
  for (const candidate of candidates) {
    const path = which.sync(candidate, { nothrow: true });
    if (path !== null) return path;
  }
  return undefined;
}

/** Signals are left to the command, which ends its runs first. */
export const launchOptions = ({ headed = false }: LaunchSettings): LaunchOptions => ({
  headless: !headed,
  handleSIGHUP: false,
  handleSIGINT: false,
  handleSIGTERM: false,
});

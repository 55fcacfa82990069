import type { ChildProcess } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { killOnExit } from '@matinee/replay';
import type { Browser, BrowserType, LaunchOptions } from 'playwright-core';
import which from 'which';
import type { LaunchSettings } from '../base/launcher.ts';

/** What a variable names, else the first of these that is there, by its path or on PATH. */
export function findProgram(variable: string, candidates: string[]): string | undefined {
  if (process.env[variable]) return process.env[variable];
  for (const candidate of candidates) {
    const path = which.sync(candidate, { nothrow: true });
    if (path !== null) return path;
  }
  return undefined;
}

const tethered = new WeakSet<ChildProcess>();

/** Launches a browser that can't outlive this process, even if that is killed during the launch. */
export async function launchBrowser(
  type: BrowserType,
  { headed = false }: LaunchSettings,
  options: LaunchOptions = {},
): Promise<Browser> {
  const program = options.executablePath ?? type.executablePath();
  // Playwright doesn't give the process that it starts.
  function onChild(message: unknown): void {
    const { process: child } = message as { process: ChildProcess };
    child.once('spawn', () => {
      if (child.spawnfile !== program || tethered.has(child)) return;
      tethered.add(child);
      killOnExit(child);
    });
  }
  subscribe('child_process', onChild);
  // Signals are left to the command, which ends its runs first.
  const signals = { handleSIGHUP: false, handleSIGINT: false, handleSIGTERM: false };
  try {
    return await type.launch({ headless: !headed, ...signals, ...options });
  } finally {
    unsubscribe('child_process', onChild);
  }
}

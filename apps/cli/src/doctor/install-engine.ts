import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFile, realpath } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '@matinee/basics';
import {
  appiumInstall,
  findAppium,
  findHubPrograms,
  findSdk,
  loadAutomator,
  startupProblem,
} from '@matinee/drivers';
import { type Installable, installCommands, type InstallableEngine } from './install-commands.ts';
import { thisMachine } from './machine.ts';

interface Onlooker {
  print: (text: string) => void;
  /** Someone is at a terminal, where `sudo` can ask for a password. */
  hasTerminal: boolean;
}

async function run(command: string, { print, hasTerminal }: Onlooker): Promise<void> {
  print(`$ ${command}\n`);
  const child = spawn(command, {
    shell: true,
    stdio: hasTerminal ? 'inherit' : ['ignore', 'pipe', 'pipe'],
  });
  for (const stream of [child.stdout, child.stderr]) stream?.setEncoding('utf8').on('data', print);
  const [code] = (await once(child, 'close')) as [number | null];
  // Later commands still run: an update can fail on one source.
  if (code !== 0) print(`This failed: ${command}\n`);
}

export type Wanted = InstallableEngine | 'android' | 'hub';

export function commandsFor(engine: Wanted, hasTerminal: boolean): string[] {
  const machine = thisMachine();
  // Playwright's builds go into the home folder, which takes no password.
  const manager = machine.isRoot || hasTerminal ? machine.manager : undefined;
  const forAndroid: Installable[] = findSdk() ? ['appium'] : ['adb', 'appium'];
  return installCommands(engine === 'android' ? forAndroid : [engine], { ...machine, manager });
}

const noHubPrograms =
  "Put Chromium's headless shell and the ChromeDriver of its version on PATH, or set CHROMIUM_PATH and CHROMEDRIVER_PATH.";

const lockfileIn = (folder: string): Promise<string> =>
  readFile(join(folder, 'package-lock.json'), 'utf8').catch(() => '');

/** Android can't start without a device, so only what the host needs is checked. */
async function androidProblem(): Promise<string | undefined> {
  const { from, to } = appiumInstall;
  if (!findSdk())
    return "adb was not found. Install Android's platform tools, or set ANDROID_HOME.";
  if (
    (await lockfileIn(to)) !== (await lockfileIn(from)) ||
    !findAppium()?.startsWith(await realpath(to))
  )
    return `Appium's driver is not in ${to}, or is of another version.`;
  return loadAutomator().then(() => undefined, messageOf);
}

/** Fetches an engine, unless it starts already. Says why, if it still doesn't start. */
export async function installEngine(
  engine: Wanted,
  onlooker: Onlooker,
): Promise<string | undefined> {
  const problem = async (): Promise<string | undefined> => {
    if (engine === 'hub') return findHubPrograms() ? undefined : noHubPrograms;
    return engine === 'android' ? androidProblem() : startupProblem(engine);
  };
  if ((await problem()) === undefined) return undefined;
  for (const command of commandsFor(engine, onlooker.hasTerminal)) await run(command, onlooker);
  return problem();
}

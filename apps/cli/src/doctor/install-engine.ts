import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startupProblem } from '@matinee/drivers';
import { installCommands, type InstallableEngine } from './install-commands.ts';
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

export function commandsFor(engine: InstallableEngine, hasTerminal: boolean): string[] {
  const machine = thisMachine();
  // Playwright's builds go into the home folder, which takes no password.
  const manager = machine.isRoot || hasTerminal ? machine.manager : undefined;
  return installCommands([engine], { ...machine, manager });
}

/** Fetches an engine, unless it starts already. Says why, if it still doesn't start. */
export async function installEngine(
  engine: InstallableEngine,
  onlooker: Onlooker,
): Promise<string | undefined> {
  if ((await startupProblem(engine)) === undefined) return undefined;
  for (const command of commandsFor(engine, onlooker.hasTerminal)) await run(command, onlooker);
  return startupProblem(engine);
}

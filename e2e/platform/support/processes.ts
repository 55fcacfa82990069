import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../../../', import.meta.url));
export const bin = join(root, 'bin/matinee.js');

export const scratchFolder = () => mkdtempSync(join(tmpdir(), 'matinee-test-'));

/** Starts a Node program, and keeps all that it prints. */
export function launch(args: string[], env: Record<string, string | undefined> = {}, cwd?: string) {
  const child = spawn(process.execPath, args, {
    cwd,
    env: { ...process.env, NO_COLOR: '1', FORCE_COLOR: undefined, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  let output = '';
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (chunk) => (output += chunk));
  const ended = once(child, 'close').then(([code]) => ({ code, output }));
  return {
    child,
    ended,
    output: () => output,
    printed: (pattern: RegExp) =>
      new Promise<RegExpExecArray>((resolve, reject) => {
        const look = () => {
          const match = pattern.exec(output);
          if (match) resolve(match);
        };
        for (const stream of [child.stdout, child.stderr]) stream.on('data', look);
        look();
        void ended.then(() =>
          reject(new Error(`It ended without printing ${pattern}:\n${output}`)),
        );
      }),
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
}
export type Launched = ReturnType<typeof launch>;

export const matinee = (args: string[], env = {}, cwd?: string) => launch([bin, ...args], env, cwd);

function processTable() {
  return (process.platform === 'linux' ? readdirSync('/proc') : [])
    .filter((entry) => /^\d+$/.test(entry))
    .flatMap((pid) => {
      try {
        const [, name, state, parent] = /\((.*)\) (\w) (\d+)/s.exec(
          readFileSync(`/proc/${pid}/stat`, 'utf8'),
        )!;
        return state === 'Z' ? [] : { pid: Number(pid), parent: Number(parent), name };
      } catch {
        return [];
      }
    });
}

/** Linux only. */
export function descendantsOf(pid: number, table = processTable()) {
  return table
    .filter(({ parent }) => parent === pid)
    .flatMap((child) => [child, ...descendantsOf(child.pid, table)]);
}

export const stillAlive = (processes: { pid: number }[]) =>
  processTable().filter(({ pid }) => processes.some((known) => known.pid === pid));

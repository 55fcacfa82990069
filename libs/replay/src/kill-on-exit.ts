import { type ChildProcess, spawn } from 'node:child_process';
import type { Socket } from 'node:net';

// Its input closes however this process ends. A line on it means that the child has ended first.
const watchdog = 'read -r _ || kill -KILL -"$1" || kill -KILL "$1"';

/** Kills a child, with its process group if it leads one, when this process ends, also by SIGKILL. */
export function killOnExit(child: ChildProcess): void {
  if (child.pid === undefined || process.platform === 'win32') return;
  const guard = spawn('/bin/sh', ['-c', watchdog, 'sh', String(child.pid)], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  guard.on('error', () => {}).unref();
  (guard.stdin as Socket).on('error', () => {}).unref();
  child.once('exit', () => guard.stdin.end('\n'));
}

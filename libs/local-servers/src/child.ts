import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Program extends Pick<SpawnOptions, 'env' | 'uid' | 'gid'> {
  name: string;
  command: string[];
  log: string;
  /** A file descriptor that it gets as its number 3. */
  inherits?: number;
  stopSignal: 'SIGINT' | 'SIGTERM';
  /** What it is sent if we die without stopping it. */
  orphanSignal: 'INT' | 'KILL';
}

// The pipe on standard input closes when we end, however we end, and the watcher then signals
// the program, which has taken over the shell's process id.
const watchThenRun =
  'signal=$1; shift; exec 9<&0; ( (read -r _ <&9; kill -s "$signal" $$) >/dev/null 2>&1 3<&- & ); exec "$@" </dev/null 9<&-';

const restartMs = 500;
const readyLimitMs = 90_000;
const maxFailedStarts = 20;
const stopLimitMs = 20_000;

/** A program that is started again when it exits, and that never outlives us. */
export class Child {
  private process?: ChildProcess;
  private restart?: NodeJS.Timeout;
  private stopping = false;
  private exits = 0;

  constructor(private readonly program: Program) {
    this.start();
  }

  /** Resolves once the check does. Gives up, with the end of the program's log, if that doesn't come. */
  async ready(check: () => Promise<unknown>): Promise<void> {
    const deadline = Date.now() + readyLimitMs;
    while (
      !(await check().then(
        () => true,
        () => false,
      ))
    ) {
      if (Date.now() > deadline || this.exits > maxFailedStarts) {
        const { name, log } = this.program;
        throw new Error(
          `${name} didn't start. The end of ${log}:\n${readFileSync(log, 'utf8').trimEnd().split('\n').slice(-8).join('\n')}`,
        );
      }
      await sleep(25);
    }
  }

  async stop(): Promise<void> {
    this.stopping = true;
    clearTimeout(this.restart);
    const running = this.process;
    if (!running) return;
    const limit = setTimeout(() => running.kill('SIGKILL'), stopLimitMs);
    running.kill(this.program.stopSignal);
    await once(running, 'exit');
    clearTimeout(limit);
  }

  private start(): void {
    const { command, log, inherits = 'ignore', orphanSignal, env, uid, gid } = this.program;
    const output = openSync(log, 'a', 0o600);
    // In a group of its own, so that Ctrl-C reaches only us and we stop things in order.
    this.process = spawn('/bin/sh', ['-c', watchThenRun, 'sh', orphanSignal, ...command], {
      stdio: ['pipe', output, output, inherits],
      detached: true,
      cwd: '/',
      env,
      uid,
      gid,
    });
    closeSync(output);
    this.process.once('exit', () => {
      this.process = undefined;
      this.exits += 1;
      if (!this.stopping) this.restart = setTimeout(() => this.start(), restartMs);
    });
  }
}

import { spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:net';
import { driverPorts } from '@matinee/guard';
import { killOnExit } from '@matinee/replay';
import pRetry from 'p-retry';
import type { Surroundings } from './browser.ts';

const blockSize = 4;

function listenOn(port: number): Promise<Server | undefined> {
  const server = createServer((socket) => socket.destroy()).listen(port, '127.0.0.1');
  return once(server, 'listening').then(
    () => server,
    () => undefined,
  );
}

/** Gives three ports that no page can reach. Listening on a fourth keeps other runners from them. */
export async function reservePorts({ onClose }: Surroundings): Promise<[number, number, number]> {
  const blocks = driverPorts.count / blockSize;
  const start = randomInt(blocks);
  for (let tried = 0; tried < blocks; tried++) {
    const first = driverPorts.first + ((start + tried) % blocks) * blockSize;
    const lock = await listenOn(first);
    if (!lock) continue;
    const ports: [number, number, number] = [first + 1, first + 2, first + 3];
    const probes = await Promise.all(ports.map(listenOn));
    for (const probe of probes) probe?.close();
    if (probes.every(Boolean)) {
      onClose(() => lock.close());
      return ports;
    }
    lock.close();
  }
  throw new Error('This machine has no port left for another WebDriver session');
}

/** Starts a driver, and waits until `ask` succeeds. It and its browser get none of the runner's environment. */
export async function startDriver(
  program: string,
  args: string[],
  ask: () => Promise<unknown>,
  { files: { home }, signal, onClose }: Surroundings,
): Promise<void> {
  const { PATH, TZ, LANG, FONTCONFIG_PATH, LD_LIBRARY_PATH } = process.env;
  const env = { PATH, TZ, LANG, FONTCONFIG_PATH, LD_LIBRARY_PATH, HOME: home, TMPDIR: home };
  const child = spawn(program, args, { cwd: home, env, detached: true, stdio: 'ignore' });
  await once(child, 'spawn');
  killOnExit(child);
  const exited = new AbortController();
  child.once('exit', (code) => exited.abort(new Error(`${program} exited with ${code}`)));
  onClose(() => child.pid !== undefined && process.kill(-child.pid, 'SIGKILL'));
  await pRetry(ask, {
    retries: Infinity,
    factor: 1,
    minTimeout: 10,
    signal: AbortSignal.any([signal, exited.signal]),
  });
}

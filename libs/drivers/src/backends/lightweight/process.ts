import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { ProxyChain } from '../../network/proxy-chain.ts';

/** One running Lightpanda. Each connection to it is a browser of its own. */
export interface Lightpanda {
  socketPath: string;
  isAlive: () => boolean;
  close: () => Promise<void>;
}

// Ends its own process group when the pipe closes, however this process ends.
const tethered = '(read -r _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec "$@" 3<&-';

/** With `socks5h` the proxy resolves names, as the address rule needs. */
export const proxyOf = ({ proxy }: ProxyChain): string =>
  proxy.server.replace('socks5:', 'socks5h:');

/** Lightpanda opens WebSockets through the proxy of its process, and not through a connection's own. */
export async function startLightpanda(
  program: string,
  forSockets: ProxyChain,
): Promise<Lightpanda> {
  const folder = await mkdtemp(join(tmpdir(), 'matinee-lp-'));
  const socketPath = join(folder, 'cdp');
  const flags = [
    ['--unix-socket', socketPath],
    ['--http-proxy', proxyOf(forSockets)],
    ['--cdp-max-connections', '4096'],
    ['--cdp-max-pending-connections', '4096'],
    ['--cdp-max-message-size', String(200_000_000)],
    // A step has its own timeout.
    ['--http-timeout', '0'],
    ['--http-connect-timeout', '0'],
    // For the whole process, and the most that it takes.
    ['--http-max-concurrent', '255'],
    ['--ws-max-concurrent', '255'],
    ['--log-level', 'fatal'],
    ...['iframe', 'stylesheet', 'worker'].map((kind) => ['--load-resources', kind]),
  ];
  // Nothing else of our environment: `no_proxy` would lead past the address rule.
  const { PATH, HOME, TZ, SSL_CERT_FILE, SSL_CERT_DIR } = process.env;
  const env = {
    PATH,
    HOME,
    TZ,
    SSL_CERT_FILE,
    SSL_CERT_DIR,
    LIGHTPANDA_DISABLE_TELEMETRY: 'true',
    LIGHTPANDA_DISABLE_CORE_DUMP: '1',
  };
  const child = spawn('/bin/sh', ['-c', tethered, 'sh', program, 'serve', ...flags.flat()], {
    env,
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  let isAlive = true;
  let lastLine = '';
  const ended = once(child, 'exit').finally(async () => {
    isAlive = false;
    child.stdio[3]?.destroy();
    await rm(folder, { recursive: true, force: true });
  });
  await new Promise<void>((resolve, reject) => {
    createInterface({ input: child.stderr as Readable })
      .on('line', (line) => (line.includes('server running') ? resolve() : (lastLine = line)))
      .on('close', () =>
        reject(new Error(`Lightpanda didn't start: ${lastLine || 'it said nothing'}`)),
      );
    ended.catch(reject);
  });
  return {
    socketPath,
    isAlive: () => isAlive,
    async close() {
      child.kill('SIGKILL');
      await ended;
    },
  };
}

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { WebDriverClient } from '../../backends/webdriver/client.ts';
import { findHeadlessShell, proxyOnlySwitch, whyNoSandbox } from '../../engines/chromium.ts';
import { unknownCommand } from '../errors.ts';
import { CdpObserver } from '../observers/cdp.ts';
import type { StartBrowser } from './browser.ts';
import { connectOverCdp } from './chromium.ts';
import { reservePorts, startDriver } from './driver-process.ts';

async function askPort(port: number): Promise<void> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect');
  socket.destroy();
}

/** Playwright's own server, in a process of its own, as it runs a client's patterns and holds its files. */
export const startPlaywright: StartBrowser = async (_wanted, around) => {
  const { files, egress, signal, onClose } = around;
  const executablePath = findHeadlessShell();
  if (!executablePath)
    throw new Error("The runner lacks Chromium's headless shell. Run `matinee install hub` on it.");
  const [port, debuggingPort] = await reservePorts(around);
  const wsPath = `/${randomUUID()}`;
  const config = join(files.home, 'playwright.json');
  const options = {
    executablePath,
    chromiumSandbox: whyNoSandbox() === undefined,
    args: [`--remote-debugging-port=${debuggingPort}`, proxyOnlySwitch],
    // The requests that the server itself makes for a client take this too.
    proxy: { server: `socks5://127.0.0.1:${egress.server.port}`, bypass: '<-loopback>' },
    host: '127.0.0.1',
    port,
    wsPath,
  };
  await writeFile(config, JSON.stringify(options));
  const folder = dirname(createRequire(import.meta.url).resolve('playwright-core/package.json'));
  const args = [
    join(folder, 'cli.js'),
    'launch-server',
    '--browser=chromium',
    `--config=${config}`,
  ];
  await startDriver(process.execPath, args, () => askPort(port), around);
  const { own } = await connectOverCdp(debuggingPort, signal);
  // Playwright starts the browser in a process group of its own.
  onClose(() => void own.send('Browser.close').catch(() => undefined));
  return {
    client: new WebDriverClient('', {}),
    guard: (command) => Promise.reject(unknownCommand(command)),
    sockets: { playwright: `ws://127.0.0.1:${port}${wsPath}` },
    observer: new CdpObserver(own, [], egress),
  };
};

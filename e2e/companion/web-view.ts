import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createInterface } from 'node:readline';
import { findChromium } from '@matinee/drivers';
import { onTestFinished } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import { scratchFolder } from '../support/cli.ts';

async function startChromium() {
  const profile = scratchFolder();
  const flags = ['--headless', '--no-sandbox', '--remote-debugging-port=0', 'about:blank'];
  const browser = spawn(findChromium()!, [`--user-data-dir=${profile.path}`, ...flags], {
    detached: true,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  onTestFinished(async () => {
    process.kill(-browser.pid!, 'SIGKILL');
    await once(browser, 'close');
    profile.remove();
  });
  return new Promise<string>((resolve) =>
    createInterface(browser.stderr).on('line', (line) => {
      const endpoint = /ws:\S+/.exec(line)?.[0];
      if (endpoint) resolve(endpoint);
    }),
  );
}

/** Desktop Chromium that, like a WebView, makes no contexts or pages. Gives its DevTools port. */
export async function startWebView(): Promise<number> {
  const endpoint = await startChromium();
  const server = createServer((_request, response) =>
    response.end(JSON.stringify({ webSocketDebuggerUrl: 'ws://localhost/devtools/browser' })),
  );
  new WebSocketServer({ server, path: '/devtools/browser' }).on('connection', (client) => {
    const browser = new WebSocket(endpoint)
      .on('message', (data: Buffer) => client.send(String(data)))
      .on('error', () => client.terminate());
    const opened = new Promise((resolve) => browser.once('open', resolve));
    client.on('close', () => browser.terminate());
    client.on('message', async (data: Buffer) => {
      const { id, method } = JSON.parse(String(data));
      await opened;
      if (!method.startsWith('Target.create')) return browser.send(String(data));
      client.send(JSON.stringify({ id, error: { code: -32_000, message: 'Not supported' } }));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return server.address().port;
}

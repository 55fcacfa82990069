// Stands between a browser and an app. It changes the app's labels, and notes what reaches the app.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { createProxyServer } from 'http-proxy-3';
import { relabel } from './relabel.js';

export async function serveRelabelled() {
  const proxy = createProxyServer();
  proxy.on('error', (_error, _request, response) => response.destroy());
  const state = { target: '', change: {}, calls: [] as { call: string; body: string }[] };
  const server = createServer(async (request, response) => {
    const { target, change, calls } = state;
    if (request.headers['sec-fetch-dest'] === 'document') {
      const page = await (await fetch(target + request.url)).text();
      const script = `<script>(${relabel.toString()})(${JSON.stringify(change)})</script>`;
      response.setHeader('content-type', 'text/html; charset=utf-8');
      return response.end(page.replace(/<head[^>]*>/i, (head) => head + script));
    }
    const noted = { call: `${request.method} ${decodeURIComponent(request.url!)}`, body: '' };
    calls.push(noted);
    proxy.web(request, response, { target });
    request.on('data', (chunk) => (noted.body += chunk));
  });
  server.on('upgrade', (request, socket, head) =>
    proxy.ws(request, socket, head, { target: state.target }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    state,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

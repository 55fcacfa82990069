import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { text } from 'node:stream/consumers';

/** Takes webhooks. It gives a path the answers that `script` queues for it, and then 200. */
export async function serveHooks(tls?: { key: string; cert: string }) {
  const received = [];
  const answers: Record<string, [status: number, headers?: object][]> = {};
  const handle = async (request, response) => {
    const body = await text(request);
    received.push({ path: request.url, headers: request.headers, body, json: JSON.parse(body) });
    response.writeHead(...(answers[request.url]?.shift() ?? [200])).end('What the receiver said');
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  return {
    port,
    url: tls ? `https://localhost:${port}` : `http://127.0.0.1:${port}`,
    at: (path: string) => received.filter((one) => one.path === path),
    script: (path: string, ...queued: (typeof answers)[string]) => (answers[path] = queued),
    close: () => server.close(),
  };
}

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

type Page =
  | string
  | ((request: IncomingMessage, response: ServerResponse, body: string) => unknown);

/** Serves pages by path on loopback, and keeps what was asked of it. Any other path gives "ok". */
export async function serveSite(pages: Record<string, Page> = {}) {
  const requests: { url: string; headers: IncomingMessage['headers']; body: string }[] = [];
  async function answer(request: IncomingMessage, response: ServerResponse) {
    const body = await text(request);
    requests.push({ url: request.url!, headers: request.headers, body });
    const page = pages[request.url!.split('?')[0]!] ?? 'ok';
    response.setHeader('content-type', 'text/html; charset=utf-8');
    if (typeof page === 'string') response.end(page);
    else page(request, response, body);
  }
  const server = createServer(
    (request, response) => void answer(request, response).catch(() => response.destroy()),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  function close() {
    server.close();
    server.closeAllConnections();
  }
  return {
    server,
    port,
    url: `http://127.0.0.1:${port}`,
    requests,
    close,
    [Symbol.dispose]: close,
  };
}

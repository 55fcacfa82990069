import {
  Agent,
  createServer,
  type IncomingMessage,
  type OutgoingHttpHeaders,
  request,
} from 'node:http';
import type { Socket } from 'node:net';
import { pipeline } from 'node:stream';

// Node's own limit is 16 kB, far below what browsers and servers take.
const maxHeaderSize = 1024 * 1024;

/** Passes each request on one connection along to another, with headers added. */
export function forwardWith(added: Record<string, string>, browser: Socket, server: Socket): void {
  // A page's own Authorization, such as a bearer token, is what its API expects.
  const headersOf = ({ headers }: IncomingMessage): OutgoingHttpHeaders => ({
    ...headers,
    ...added,
    ...(headers.authorization !== undefined && { authorization: headers.authorization }),
  });
  const agent = new Agent({ keepAlive: true, maxSockets: 1 });
  agent.createConnection = () => server;
  let isAnswering = false;
  // The browser opens a new connection when it finds this one closed, as it would without a relay.
  const closeIfIdle = (): void => {
    if (server.destroyed && !isAnswering) browser.end();
  };
  server.on('close', closeIfIdle);

  const parser = createServer(
    { maxHeaderSize, keepAliveTimeout: 0, requestTimeout: 0 },
    (incoming, outgoing) => {
      if (!server.writable) return void browser.destroy();
      isAnswering = true;
      const { method, url: path } = incoming;
      const sent = request(
        { agent, method, path, headers: headersOf(incoming), maxHeaderSize },
        (reply) => {
          outgoing.sendDate = false;
          outgoing
            .writeHead(reply.statusCode ?? 502, reply.statusMessage, reply.rawHeaders)
            .flushHeaders();
          pipeline(reply, outgoing, () => {
            isAnswering = false;
            closeIfIdle();
          });
        },
      );
      incoming.pipe(sent.on('error', () => browser.destroy()));
    },
  );
  parser.on('upgrade', (incoming: IncomingMessage, _socket, head: Buffer) => {
    const lines = Object.entries(headersOf(incoming)).map(
      ([name, value]) => `${name}: ${String(value)}\r\n`,
    );
    server.write(`${incoming.method} ${incoming.url} HTTP/1.1\r\n${lines.join('')}\r\n`, 'latin1');
    server.write(head);
    browser.pipe(server).pipe(browser);
  });
  parser.emit('connection', browser);
}

import type { IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Writable } from 'node:stream';
import { endpointOf } from '@matinee/guard';
import type { SocketEvent } from '@matinee/replay';
import * as ws from 'ws';
import { sendUpgrade } from '../../../network/core/http.ts';
import { join } from '../../../network/core/server.ts';
import type { HttpClient } from './http-client.ts';

// `ws` exports its parser of frames, but its types leave that out.
const { Receiver } = ws as unknown as { Receiver: new (options: object) => Writable };

const maxPayload = 100_000_000;

function readFrames(
  kind: 'sent' | 'received',
  url: string,
  report: (event: SocketEvent) => void,
): Writable {
  return new Receiver({ isServer: kind === 'sent', maxPayload, binaryType: 'nodebuffer' })
    .on('message', (data: Buffer) => report({ kind, url, text: data.toString() }))
    .on('error', ({ code }: { code?: string }) => {
      if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') report({ kind: 'dropped' });
    });
}

/** Passes a WebSocket along, and reports its messages. */
export async function proxyWebSocket(
  http: HttpClient,
  target: URL,
  request: IncomingMessage,
  browser: Socket,
  report: (event: SocketEvent) => void,
): Promise<void> {
  const url = target.href.replace(/^http/, 'ws');
  report({ kind: 'opened', url });
  const server = await http.connect(endpointOf(target), target.protocol === 'https:');
  // With no extension agreed on, no message is compressed.
  sendUpgrade(server, request, target.pathname + target.search, {
    'sec-websocket-extensions': undefined,
  });

  const sent = readFrames('sent', url, report);
  const received = readFrames('received', url, report);
  let greeting: Buffer | undefined = Buffer.alloc(0);
  // The parser unmasks in place, so it gets a copy.
  browser.on('data', (chunk: Buffer) => sent.write(Buffer.from(chunk)));
  server.on('data', (chunk: Buffer) => {
    if (!greeting) return void received.write(chunk);
    greeting = Buffer.concat([greeting, chunk]);
    const end = greeting.indexOf('\r\n\r\n');
    if (end < 0) return;
    if (greeting.toString('latin1', 9, 12) !== '101') received.destroy();
    else if (greeting.length > end + 4) received.write(greeting.subarray(end + 4));
    greeting = undefined;
  });
  join(browser, server);
}

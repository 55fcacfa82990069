import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { messageOf } from '@matinee/basics';
import { type Bus, conflict } from '@matinee/service-kit';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { subjects } from '../subjects.ts';
import { BusStream } from './bus-stream.ts';
import { maxCdpBytes } from './sockets.ts';

const connectMs = 20_000;
const maxVersionLength = 65_536;
const versionSchema = z.object({ webSocketDebuggerUrl: z.string() });

/** Only the path is taken from what the phone says, and no request leaves the stream that it is given. */
async function browserPathOn(stream: Duplex, signal: AbortSignal): Promise<string> {
  const request = get('http://localhost/json/version', { createConnection: () => stream });
  request.on('error', () => undefined);
  const [response] = (await once(request, 'response', { signal })) as [IncomingMessage];
  let text = '';
  for await (const chunk of response) {
    text += String(chunk);
    if (text.length > maxVersionLength) break;
  }
  // A WebView's address has no host when it is asked over its socket.
  return versionSchema.parse(JSON.parse(text)).webSocketDebuggerUrl.replace(/^ws:\/\/[^/]*\/?/, '');
}

/** Connects to the browser behind a phone's bridge, through whichever replica holds that. */
export async function connectToBrowser(bus: Bus, bridgeId: string): Promise<WebSocket> {
  const signal = AbortSignal.timeout(connectMs);
  const streams: BusStream[] = [];
  const destroyAll = (): void => streams.forEach((stream) => stream.destroy());
  const openStream = async (): Promise<Duplex> => {
    const id = randomUUID();
    const stream = new BusStream(bus, id, 'runner');
    streams.push(stream);
    await bus.connection.request(subjects.openStream(bridgeId), id, { timeout: connectMs });
    if (stream.destroyed) throw stream.errored ?? new Error('The phone closed the connection');
    return stream;
  };
  signal.addEventListener('abort', destroyAll);
  try {
    const path = await browserPathOn(await openStream(), signal);
    destroyAll();
    const stream = await openStream();
    const browser = new WebSocket(`ws://localhost/${path}`, {
      createConnection: () => stream as Socket,
      maxPayload: maxCdpBytes,
      perMessageDeflate: false,
    });
    browser.on('error', () => stream.destroy());
    await once(browser, 'open', { signal });
    return browser;
  } catch (error) {
    destroyAll();
    const cause = signal.aborted ? "it didn't answer" : messageOf(error);
    throw conflict('bridge_failed', `The phone's browser can't be reached: ${cause}`);
  } finally {
    signal.removeEventListener('abort', destroyAll);
  }
}

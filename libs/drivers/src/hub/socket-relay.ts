import { messageOf } from '@matinee/basics';
import type { WebSocket } from 'ws';
import { WebDriverError } from '../backends/webdriver/client.ts';
import { invalidArgument } from './errors.ts';
import { guardBidi } from './guards/bidi.ts';
import { guardCdp } from './guards/cdp.ts';
import { HiddenTargets } from './guards/hidden-targets.ts';
import { type Bounds, type Fields, fieldsOf } from './guards/rules.ts';

export type Protocol = 'cdp' | 'bidi';

/** Past this, the browser waits for the client. */
const maxBufferedBytes = 16 * 2 ** 20;

function refusalOf(protocol: Protocol, command: Fields, error: unknown): object {
  const { id = null, sessionId, 'goog:channel': channel } = command;
  const message = messageOf(error);
  if (protocol === 'cdp') return { id, sessionId, error: { code: -32_000, message } };
  const code = error instanceof WebDriverError ? error.code : 'invalid argument';
  return { type: 'error', id, error: code, message, 'goog:channel': channel };
}

/** Passes messages between a client and its browser. A command is written anew from what was judged. */
export function relaySocket(
  protocol: Protocol,
  [client, browser]: [WebSocket, WebSocket],
  bounds: Bounds,
  quit: () => void,
): void {
  const hidden = new HiddenTargets(protocol === 'cdp' ? bounds.hiddenTargets : []);
  const guard = protocol === 'cdp' ? guardCdp : guardBidi;

  client.on('message', (data: Buffer) => {
    let command: Fields = {};
    try {
      command = fieldsOf(JSON.parse(data.toString()));
      const { id, method, sessionId, 'goog:channel': channel } = command;
      if (hidden.ownsSession(sessionId)) throw invalidArgument('Session with given id not found');
      if (method === 'Browser.close') {
        client.send(JSON.stringify({ id, sessionId, result: {} }));
        return quit();
      }
      const params = guard(method, command.params, bounds);
      const address = protocol === 'cdp' ? { sessionId } : { 'goog:channel': channel };
      browser.send(JSON.stringify({ id, method, params, ...address }));
    } catch (error) {
      client.send(JSON.stringify(refusalOf(protocol, command, error)));
    }
  });
  browser.on('message', (data: Buffer) => {
    const shown = hidden.filter(data);
    if (shown === undefined) return;
    client.send(shown, { binary: false }, () => browser.isPaused && browser.resume());
    if (client.bufferedAmount > maxBufferedBytes) browser.pause();
  });
  client.on('error', () => client.terminate()).on('close', () => browser.terminate());
  browser.on('close', () => client.close(1001, 'The session has ended'));
}

import { messageOf } from '@matinee/basics';
import type { WebSocket } from 'ws';
import { WebDriverError } from '../backends/webdriver/client.ts';
import { invalidArgument } from './errors.ts';
import { guardBidi } from './guards/bidi.ts';
import { guardCdp } from './guards/cdp.ts';
import { HiddenTargets } from './guards/hidden-targets.ts';
import { guardPlaywright } from './guards/playwright.ts';
import { type Bounds, type Fields, fieldsOf } from './guards/rules.ts';

interface Dialect {
  /** Gives the command to send in place of the client's, or throws. */
  guard: (command: Fields, bounds: Bounds) => Fields;
  refusal: (command: Fields, code: string, message: string) => Fields;
}

const channel = 'goog:channel';
const dialects = {
  cdp: {
    guard: ({ id, sessionId, method, params }, bounds) => ({
      id,
      sessionId,
      method,
      params: guardCdp(method, params, bounds),
    }),
    refusal: ({ id, sessionId }, _code, message) => ({
      id,
      sessionId,
      error: { code: -32_000, message },
    }),
  },
  bidi: {
    guard: ({ id, method, params, [channel]: named }, bounds) => ({
      id,
      method,
      params: guardBidi(method, params, bounds),
      [channel]: named,
    }),
    refusal: ({ id = null, [channel]: named }, error, message) => ({
      type: 'error',
      id,
      error,
      message,
      [channel]: named,
    }),
  },
  playwright: {
    guard: guardPlaywright,
    refusal: ({ id }, _code, message) => ({ id, error: { error: { name: 'Error', message } } }),
  },
} satisfies Record<string, Dialect>;

export type Protocol = keyof typeof dialects;

/** Past this, the browser waits for the client. */
const maxBufferedBytes = 16 * 2 ** 20;

/** Passes messages between a client and its browser. A command is written anew from what was judged. */
export function relaySocket(
  protocol: Protocol,
  [client, browser]: [WebSocket, WebSocket],
  bounds: Bounds,
  quit: () => void,
): void {
  const hidden = new HiddenTargets(protocol === 'cdp' ? bounds.hiddenTargets : []);
  const { guard, refusal } = dialects[protocol];

  client.on('message', (data: Buffer) => {
    let command: Fields = {};
    try {
      command = fieldsOf(JSON.parse(data.toString()));
      const { id, method, sessionId } = command;
      if (hidden.ownsSession(sessionId)) throw invalidArgument('Session with given id not found');
      if (method === 'Browser.close') {
        client.send(JSON.stringify({ id, sessionId, result: {} }));
        return quit();
      }
      browser.send(JSON.stringify(guard(command, bounds)));
    } catch (error) {
      const code = error instanceof WebDriverError ? error.code : 'invalid argument';
      client.send(JSON.stringify(refusal(command, code, messageOf(error))));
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

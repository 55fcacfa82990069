import { setImmediate } from 'node:timers/promises';
import type { CDPSession } from 'playwright-core';
import { innerSession } from '../internals.ts';

/**
 * Has a session send past Playwright's client, which validates, traces and takes two stack traces
 * for each call. That is a third of this process's work in a run, and adds nothing to raw commands.
 */
export function withDirectSend(cdp: CDPSession): CDPSession {
  const inner = innerSession(cdp);
  const sendTheLongWay = cdp.send.bind(cdp);
  const send: CDPSession['send'] = async (method, params) => {
    try {
      return (await inner.send(method, params ?? {})) as never;
    } catch (error) {
      // The client has the words for a session that has closed or crashed.
      if (Reflect.get(Object(error), 'type') !== 'error')
        return await sendTheLongWay(method, params);
      throw error;
    } finally {
      // Events take this long to reach the client, and an answer must not overtake them.
      await setImmediate();
    }
  };
  return Object.assign(cdp, { send });
}

// Chromium has no command that forgets HTTP credentials or client hints, so they are watched for.
import type { Browser } from 'playwright-core';
import { pipeOf } from '../../internals.ts';

interface Params {
  sessionId: string;
  targetInfo: { type: string; browserContextId?: string };
  request: { url: string };
  response: { headers: Record<string, string> };
}

/** The browser remembers a password that was part of an address, and sends it from then on. */
const hasCredentials = (url: string): boolean => /^\w+:\/\/[^/?#]*@/.test(url);

function isLasting(method: string | undefined, params: Params): boolean {
  if (method === 'Network.requestWillBeSent') return hasCredentials(params.request.url);
  if (method === 'Network.webSocketCreated')
    return hasCredentials(Reflect.get(params, 'url') as string);
  return (
    method === 'Network.responseReceived' &&
    Object.keys(params.response.headers).some((name) => /^(accept-ch|set-login)$/i.test(name))
  );
}

/** Gives the ids of the contexts that hold something which no wipe removes. */
export function watchLastingState(browser: Browser): Set<string | undefined> {
  const pipe = pipeOf(browser);
  const { onmessage } = pipe;
  const contextIds = new Map<string | undefined, string | undefined>();
  const spoilt = new Set<string | undefined>();
  pipe.onmessage = (message) => {
    const { method } = message;
    const params = message.params as Params;
    if (isLasting(method, params)) spoilt.add(contextIds.get(message.sessionId));
    if (method === 'Target.detachedFromTarget') contextIds.delete(params.sessionId);
    if (method === 'Target.attachedToTarget') {
      const { sessionId, targetInfo } = params;
      contextIds.set(sessionId, targetInfo.browserContextId);
      // Playwright would let go of a shared worker, whose requests nobody would then see.
      if (targetInfo.type === 'shared_worker') {
        pipe.send({ id: 1, sessionId, method: 'Network.enable' });
        return pipe.send({ id: 2, sessionId, method: 'Runtime.runIfWaitingForDebugger' });
      }
    }
    onmessage?.(message);
  };
  return spoilt;
}

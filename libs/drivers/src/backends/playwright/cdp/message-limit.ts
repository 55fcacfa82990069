// Playwright joins and parses a message of any size on the event loop, and Chromium exits when it is
// sent one that is too large. Either would hurt every run that shares this process or that browser.
import { AppFault } from '@matinee/replay';
import type { Browser } from 'playwright-core';
import { Listeners } from '../../../base/listeners.ts';
import { maxMessageBytes, tooLarge } from '../../../web/limits.ts';
import { pipeOf } from '../internals.ts';

const maxSentBytes = 100_000_000;
/** A request that a rule holds comes with its whole body in base64, which may be an upload. */
const maxPausedBytes = 250_000_000;
/** Any other request is reported without a body that is larger than this. */
const maxPostDataSize = 10_000_000;
const edgeBytes = 100;

interface Attachment {
  sessionId: string;
  targetInfo: { browserContextId?: string };
}

/** A page said something that was too large to read, so no check of its run can be trusted. */
export const overflows = new Listeners<{ contextId?: string; reason: Error }>();

function subjectOf(method: string): string {
  if (method.includes('webSocket')) return 'A WebSocket message';
  if (/^(Runtime\.(console|exception)|Log\.)/.test(method)) return 'A console message';
  return /^(Network|Fetch)\./.test(method) ? 'A request' : `A message (${method})`;
}

export function limitMessages(browser: Browser): void {
  const pipe = pipeOf(browser);
  const [dispatch, send] = [pipe._dispatch.bind(pipe), pipe.send.bind(pipe)];
  const { onmessage } = pipe;
  const contextIds = new Map<string | undefined, string | undefined>();
  let size = 0;
  let limit = maxMessageBytes;
  /** Of a message that is being skipped. Its start says what it is, and its end whose. */
  let skipped: { head: string; tail: string } | undefined;

  const refuse = (id: number, sessionId: string | undefined, message: string): void =>
    void setImmediate(() => pipe.onmessage?.({ id, sessionId, error: { message } } as object));

  function report({ head, tail }: { head: string; tail: string }): void {
    const sessionId = /"sessionId":"(\w+)"\}\0$/.exec(tail)?.[1];
    const [, id, method = ''] = /^\{"(?:id":(\d+)|method":"([\w.]+))/.exec(head) ?? [];
    if (id !== undefined) return refuse(Number(id), sessionId, `it is ${tooLarge}`);
    const reason = new AppFault(
      `${subjectOf(method)} of the page is larger than the limit of ${limit / 1e6} MB`,
    );
    overflows.emit({ contextId: contextIds.get(sessionId), reason });
  }

  function take(part: Buffer): void {
    size += part.length;
    if (!skipped && size > limit) {
      const head = Buffer.concat(pipe._pendingBuffers, edgeBytes).toString('latin1');
      if (head.startsWith('{"method":"Fetch.requestPaused"')) limit = maxPausedBytes;
      if (size > limit) {
        const last = Buffer.concat(pipe._pendingBuffers.splice(0).slice(-2));
        skipped = { head, tail: last.subarray(-edgeBytes).toString('latin1') };
      }
    }
    if (skipped)
      skipped.tail = (skipped.tail + part.subarray(-edgeBytes).toString('latin1')).slice(
        -edgeBytes,
      );
    else dispatch(part);
  }

  // A chunk is far smaller than the limit, so only the message that it continues can pass that.
  pipe._dispatch = (chunk) => {
    const end = chunk.indexOf(0) + 1;
    take(end === 0 ? chunk : chunk.subarray(0, end));
    if (end === 0) return;
    if (skipped) report(skipped);
    [skipped, limit, size] = [undefined, maxMessageBytes, chunk.length - chunk.lastIndexOf(0)];
    if (end < chunk.length) dispatch(chunk.subarray(end));
  };

  pipe.onmessage = (message) => {
    const params = message.params as Attachment;
    if (message.method === 'Target.attachedToTarget')
      contextIds.set(params.sessionId, params.targetInfo.browserContextId);
    if (message.method === 'Target.detachedFromTarget') contextIds.delete(params.sessionId);
    onmessage?.(message);
  };

  pipe.send = (message) => {
    const { id, method, sessionId, params } = message;
    if (method === 'Network.enable') send({ ...message, params: { ...params, maxPostDataSize } });
    else if (Buffer.byteLength(JSON.stringify(message)) <= maxSentBytes) send(message);
    else
      refuse(
        id,
        sessionId,
        `more than ${maxSentBytes / 1e6} MB can't be sent to the browser at once`,
      );
  };
}

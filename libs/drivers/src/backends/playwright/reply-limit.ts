// Playwright's HTTP client reads a whole reply into memory, and has no limit of its own.
import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { ignore } from '../../base/errors.ts';
import { maxMessageBytes, tooLarge } from '../../web/limits.ts';

const current = new AsyncLocalStorage<{ isTooLarge: boolean }>();

subscribe('http.client.response.finish', (message) => {
  const call = current.getStore();
  if (!call) return;
  const { response } = message as { response: IncomingMessage };
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? '';
  // A small reply can unpack to any size.
  const unpacker = /^(br|(x-)?gzip|deflate)$/.test(encoding)
    ? (encoding === 'br' ? createBrotliDecompress() : createUnzip()).on('error', ignore)
    : undefined;
  let bytes = 0;
  function count(chunk: Buffer): void {
    if ((bytes += chunk.length) <= maxMessageBytes || !call) return;
    call.isTooLarge = true;
    unpacker?.destroy();
    response.destroy(new Error('too large'));
  }
  unpacker?.on('data', count);
  // A listener would start the flow before Playwright reads, which it does only once cookies are stored.
  const push = response.push.bind(response);
  response.push = (chunk: Buffer | null) => {
    if (chunk === null) unpacker?.end();
    else if (unpacker) unpacker.write(chunk);
    else count(chunk);
    return push(chunk);
  };
});

/** Cuts off any reply to `send` that passes the limit. */
export async function withReplyLimit<Value>(send: () => Promise<Value>): Promise<Value> {
  const call = { isTooLarge: false };
  const sending = current.run(call, send);
  await sending.catch(ignore);
  if (call.isTooLarge) throw new Error(`its reply is ${tooLarge}`);
  return sending;
}

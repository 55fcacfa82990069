// Playwright's HTTP client reads a whole reply into memory, and has no limit of its own.
import { AsyncLocalStorage } from 'node:async_hooks';
import { subscribe } from 'node:diagnostics_channel';
import type { IncomingMessage } from 'node:http';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { ignore } from '../web/errors.ts';
import { maxMessageBytes, tooLarge } from '../web/limits.ts';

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
  (unpacker ? response.pipe(unpacker) : response).on('data', (chunk: Buffer) => {
    if ((bytes += chunk.length) <= maxMessageBytes) return;
    call.isTooLarge = true;
    unpacker?.destroy();
    response.destroy(new Error('too large'));
  });
});

/** Cuts off any reply to `send` that passes the limit. */
export async function withReplyLimit<Value>(send: () => Promise<Value>): Promise<Value> {
  const call = { isTooLarge: false };
  const sending = current.run(call, send);
  await sending.catch(ignore);
  if (call.isTooLarge) throw new Error(`its reply is ${tooLarge}`);
  return sending;
}

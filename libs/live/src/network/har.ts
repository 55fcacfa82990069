import type { CapturedExchange } from '../protocol/index.ts';

const pairs = (entries: Iterable<[string, string]>): { name: string; value: string }[] =>
  [...entries].map(([name, value]) => ({ name, value }));

function entryOf(exchange: CapturedExchange): object {
  const { method, url, requestHeaders = {}, responseHeaders = {}, requestBody, body } = exchange;
  const time = exchange.durationMs ?? 0;
  const unknown = { httpVersion: '', cookies: [], headersSize: -1, bodySize: -1 };
  const mimeType = requestHeaders['content-type'] ?? '';
  return {
    startedDateTime: exchange.startedAt,
    time,
    request: {
      ...unknown,
      method,
      url,
      headers: pairs(Object.entries(requestHeaders)),
      queryString: pairs(URL.parse(url)?.searchParams ?? []),
      postData: requestBody === undefined ? undefined : { mimeType, text: requestBody },
    },
    response: {
      ...unknown,
      status: exchange.status ?? 0,
      statusText: '',
      headers: pairs(Object.entries(responseHeaders)),
      content: {
        size: Buffer.byteLength(body ?? ''),
        mimeType: responseHeaders['content-type'] ?? '',
        text: body,
        comment: exchange.bodyTruncated ? 'The body was cut' : exchange.bodyOmitted,
      },
      redirectURL: responseHeaders.location ?? '',
      comment: exchange.failure,
    },
    cache: {},
    timings: { send: 0, wait: time, receive: 0 },
  };
}

/** A HAR 1.2 document. */
export function harOf(exchanges: CapturedExchange[]): Record<string, unknown> {
  const creator = { name: 'Matinee', version: '1' };
  return { log: { version: '1.2', creator, entries: exchanges.map(entryOf) } };
}

import type { Exchange } from '@matinee/replay';
import { isCancellation } from '../base/errors.ts';
import { lowerCased } from '../network/rules/decide.ts';
import { OpenExchange } from '../web/exchange.ts';
import type { Cdp } from './lightweight/connection.ts';

/** Makes exchanges of the network events of one CDP session. */
export function followRequests(
  cdp: Cdp,
  onRequest: (exchange: Exchange) => void,
  explain: (failure: string, url: string) => string,
): void {
  const open = new Map<string, OpenExchange>();
  function reply(
    requestId: string,
    { status, headers }: { status: number; headers: Record<string, string> },
  ): void {
    const known = open.get(requestId);
    known?.reply({
      status,
      headers: lowerCased(headers),
      async body() {
        await known.exchange.finished;
        const { body, base64Encoded } = await cdp.send('Network.getResponseBody', { requestId });
        return Buffer.from(body, base64Encoded ? 'base64' : 'utf8');
      },
    });
  }
  function end(requestId: string, failure?: string): void {
    const known = open.get(requestId);
    open.delete(requestId);
    known?.end(failure && explain(failure, known.exchange.url), isCancellation(failure));
  }
  cdp.on(
    'Network.requestWillBeSent',
    ({ requestId, request, type = 'Other', redirectResponse }) => {
      const { method, url, headers, postData } = request;
      if (redirectResponse) reply(requestId, redirectResponse);
      end(requestId);
      const opened = new OpenExchange({
        method,
        url,
        resourceType: type.toLowerCase(),
        headers: lowerCased(headers),
        body: () => postData,
      });
      open.set(requestId, opened);
      onRequest(opened.exchange);
    },
  );
  cdp.on('Network.responseReceived', ({ requestId, response }) => reply(requestId, response));
  cdp.on('Network.loadingFinished', ({ requestId }) => end(requestId));
  cdp.on('Network.loadingFailed', ({ requestId, errorText }) => end(requestId, errorText));
}

// Requests that the driver answers itself: a test's network rules, and a page's dialogs.
import { dialogPath } from '@matinee/probe';
import type { Dialog, HttpRequest, Reply } from '@matinee/replay';
import { ignore } from '../../base/errors.ts';
import { lowerCased, withoutFraming } from '../../network/rules/decide.ts';
import type { NetworkRules } from '../../network/rules/network-rules.ts';
import type { Cdp } from './connection.ts';
import { lacks } from './lacks.ts';
import { emptyPage, emptyPath } from './storage.ts';

const maxPopUps = 20;

interface Interception {
  rules: NetworkRules;
  onDialog: (dialog: Dialog) => void;
  /** Ends the run. */
  stop: (reason: Error) => void;
  fetch: (request: HttpRequest, maxRedirects: number) => Promise<Reply>;
}

interface Paused {
  requestId: string;
  /** The same for each request of a redirect. */
  networkId?: string;
  resourceType?: string;
  request: { url: string; method: string; headers: Record<string, string>; postData?: string };
}

export const isOwnRequest = (url: string): boolean =>
  url.endsWith(dialogPath) || url.endsWith(emptyPath);

export async function intercept(
  cdp: Cdp,
  { rules, onDialog, stop, fetch }: Interception,
): Promise<void> {
  let popUps = 0;
  const redirected = new Set<string | undefined>();
  cdp.on('Network.requestWillBeSent', ({ requestId, redirectResponse }) => {
    if (redirectResponse && rules.list.length > 0) redirected.add(requestId);
  });

  function fulfil(
    { requestId }: Paused,
    responseCode: number,
    headers: Record<string, string>,
    body: Buffer | string,
  ): Promise<unknown> {
    const responseHeaders = Object.entries(withoutFraming(headers)).flatMap(([name, values]) =>
      values.split('\n').map((value) => ({ name, value })),
    );
    return cdp.send('Fetch.fulfillRequest', {
      requestId,
      responseCode,
      responseHeaders,
      body: Buffer.from(body).toString('base64'),
    });
  }

  function ask(paused: Paused): void {
    const { kind, message, defaultText } = JSON.parse(paused.request.postData ?? '') as Record<
      string,
      unknown
    >;
    if (kind === 'frame focus') stop(lacks('moving the focus to a frame'));
    if (kind === 'clipboard' || kind === 'partitioned storage') stop(lacks(kind));
    if (kind === 'pop-up' && (popUps += 1) > maxPopUps) stop(lacks('tabs'));
    // A page can send this request to any origin, and reads the answer only at its own.
    const { origin } = new URL(paused.request.url);
    const headers = {
      'access-control-allow-origin': origin === 'http://matinee.invalid' ? '*' : origin,
    };
    if (kind !== 'alert' && kind !== 'confirm' && kind !== 'prompt')
      return void fulfil(paused, 200, headers, '{}').catch(ignore);
    onDialog({
      kind,
      message: String(message),
      defaultText: String(defaultText),
      origin,
      async answer({ accept, text = String(defaultText) }) {
        await fulfil(paused, 200, headers, JSON.stringify({ accept, text })).catch(ignore);
      },
    });
  }

  async function answer(paused: Paused): Promise<unknown> {
    const { requestId, request } = paused;
    const resourceType = paused.resourceType?.toLowerCase();
    const { url, method, postData: body } = request;
    if (url.endsWith(dialogPath)) return ask(paused);
    if (url.endsWith(emptyPath))
      return cdp.send('Fetch.fulfillRequest', { requestId, ...emptyPage });
    // Rules see only the first request of a redirect.
    if (redirected.delete(paused.networkId))
      return cdp.send('Fetch.continueRequest', { requestId });
    const action = await rules.apply(
      { method, url, headers: lowerCased(request.headers) },
      { details: () => ({ body: body ?? '', resourceType }) },
    );
    switch (action.kind) {
      case 'continue':
        return cdp.send('Fetch.continueRequest', { requestId });
      case 'block':
        return cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
      case 'respond':
        return fulfil(paused, action.status, action.headers, action.body);
      case 'forward': {
        // Lightpanda reports the cookies without their last character. The client adds them by itself.
        const { cookie, ...others } = action.headers;
        const headers = cookie ? others : action.headers;
        const reply = await fetch(
          { method, url: action.url.href, headers, body, timeoutMs: 0 },
          20,
        );
        return fulfil(paused, reply.status, action.replyHeaders(reply.headers), await reply.body());
      }
    }
  }

  cdp.on('Fetch.requestPaused', (paused) => {
    answer(paused)
      .catch(() =>
        cdp.send('Fetch.failRequest', { requestId: paused.requestId, errorReason: 'Failed' }),
      )
      .catch(ignore);
  });
  await cdp.send('Fetch.enable', {
    patterns: [{ urlPattern: rules.list.length > 0 ? '*' : '*/__matinee/*' }],
  });
}

// Requests that the driver answers itself: a test's network rules, and a page's dialogs.
import { setTimeout as sleep } from 'node:timers/promises';
import { dialogPath } from '@matinee/probe';
import type { Dialog, HttpRequest, Reply, RuleCheck } from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import { ignore } from '../../base/errors.ts';
import { headersForMockClient } from '../../network/rules/mock-headers.ts';
import { stubHeaders, type UrlPatterns } from '../../network/rules/network-rules.ts';
import type { Cdp } from './connection.ts';
import { lacks } from './lacks.ts';
import { emptyPage, emptyPath } from './storage.ts';

const maxPopUps = 20;

interface Interception {
  rules: NetworkRule[];
  patterns: UrlPatterns;
  onRule: RuleCheck;
  onDialog: (dialog: Dialog) => void;
  /** Ends the run. */
  stop: (reason: Error) => void;
  fetch: (request: HttpRequest, maxRedirects: number) => Promise<Reply>;
}

interface Paused {
  requestId: string;
  resourceType?: string;
  request: { url: string; method: string; headers: Record<string, string>; postData?: string };
}

export const isOwnRequest = (url: string): boolean =>
  url.endsWith(dialogPath) || url.endsWith(emptyPath);

export async function intercept(
  cdp: Cdp,
  { rules, patterns, onRule, onDialog, stop, fetch }: Interception,
): Promise<void> {
  let popUps = 0;

  function fulfil(
    { requestId, request }: Paused,
    responseCode: number,
    headers: Record<string, string>,
    body: Buffer | string,
  ): Promise<unknown> {
    const origin = Object.entries(request.headers).find(([name]) => /^origin$/i.test(name))?.[1];
    const cors = origin && {
      'access-control-allow-origin': origin,
      'access-control-allow-credentials': 'true',
    };
    const responseHeaders = Object.entries({ ...cors, ...headers })
      .filter(([name]) => !/^(content-(encoding|length)|transfer-encoding)$/i.test(name))
      .flatMap(([name, values]) => values.split('\n').map((value) => ({ name, value })));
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
    if (kind !== 'alert' && kind !== 'confirm' && kind !== 'prompt')
      return void fulfil(paused, 200, {}, '{}').catch(ignore);
    onDialog({
      kind,
      message: String(message),
      defaultText: String(defaultText),
      // A page can send this request to any origin, and reads the answer only at its own.
      origin: new URL(paused.request.url).origin,
      async answer({ accept, text = String(defaultText) }) {
        const isBlank = paused.request.url.startsWith('http://matinee.invalid/');
        const headers = {
          'access-control-allow-origin': isBlank ? '*' : new URL(paused.request.url).origin,
        };
        await fulfil(paused, 200, headers, JSON.stringify({ accept, text })).catch(ignore);
      },
    });
  }

  async function answer(paused: Paused): Promise<unknown> {
    const { requestId, request } = paused;
    const resourceType = paused.resourceType?.toLowerCase();
    const { url, method, headers, postData: body } = request;
    if (url.endsWith(dialogPath)) return ask(paused);
    if (url.endsWith(emptyPath))
      return cdp.send('Fetch.fulfillRequest', { requestId, ...emptyPage });
    for (const rule of rules) {
      if (!(await patterns.applies(rule, method, url))) continue;
      await onRule(rule, { method, url, headers, body: body ?? '', resourceType });
      if (rule.action === 'block')
        return cdp.send('Fetch.failRequest', { requestId, errorReason: 'BlockedByClient' });
      if (rule.action === 'stub')
        return fulfil(paused, rule.status ?? 200, stubHeaders(rule), rule.body ?? '');
      if (rule.action === 'delay') await sleep(rule.delayMs, undefined, { ref: false });
      else {
        // Lightpanda reports the cookies without their last character. The client adds them by itself.
        const own = Object.entries(headers).filter(([name]) => !/^cookie$/i.test(name));
        const kept = headersForMockClient(
          Object.fromEntries(own),
          new URL(url),
          new URL(rule.redirectUrl),
        );
        const reply = await fetch(
          { method, url: rule.redirectUrl, headers: kept, body, timeoutMs: 0 },
          20,
        );
        return fulfil(paused, reply.status, reply.headers, await reply.body());
      }
    }
    return cdp.send('Fetch.continueRequest', { requestId });
  }

  cdp.on('Fetch.requestPaused', (paused) => {
    answer(paused)
      .catch(() =>
        cdp.send('Fetch.failRequest', { requestId: paused.requestId, errorReason: 'Failed' }),
      )
      .catch(ignore);
  });
  await cdp.send('Fetch.enable', {
    patterns: [{ urlPattern: rules.length > 0 ? '*' : '*/__matinee/*' }],
  });
}

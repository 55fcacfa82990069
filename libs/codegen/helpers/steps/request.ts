import type { APIResponse, Page, Route } from '@playwright/test';
import { headersForMock } from '../../../drivers/src/network/rules/mock-headers.ts';
import { failure, NotYet } from '../../../replay/src/patience.ts';
import { atJsonPath } from '../../../replay/src/steps/expectation.ts';
import { checkStatus } from '../../../replay/src/steps/navigation.ts';
import { asText } from '../../../replay/src/wording.ts';
import { beforeInput } from '../finding.ts';
import { step, type Timed, timeLeft } from '../step.ts';

interface Sending extends Timed {
  method?: string;
  headers?: Record<string, string>;
  json?: unknown;
  status?: number;
  jsonPath?: string;
}

/** Follows redirects by itself, so that headers stay with their origin. */
async function follow(page: Page, url: string, options: Sending, hops = 0): Promise<APIResponse> {
  const { json, status, timeout, method = json === undefined ? 'GET' : 'POST' } = options;
  const type: Sending['headers'] = json === undefined ? {} : { 'content-type': 'application/json' };
  const headers = { ...type, ...options.headers };
  const data = JSON.stringify(json);
  const reply = await page.request.fetch(url, { method, headers, data, timeout, maxRedirects: 0 });
  const { location } = reply.headers();
  if (!location || reply.status() === status || !/^30[12378]$/.test(String(reply.status())))
    return reply;
  if (hops === 20) throw new Error(`${url} redirects more than 20 times`);
  const next = new URL(location, reply.url());
  const keepsBody = reply.status() >= 307 || (reply.status() !== 303 && !/^post$/i.test(method));
  const kept = next.origin === new URL(reply.url()).origin ? options.headers : {};
  const again = { status, timeout, headers: kept, ...(keepsBody && { method, json }) };
  return follow(page, next.href, again, hops + 1);
}

/** Sends a request with the browser's cookies, and gives the reply or a value in it. */
export function send(page: Page, url: string, options: Sending = {}): Promise<string> {
  const { status, jsonPath, timeout } = options;
  return step(page, { type: 'request', title: 'Send a request', timeout }, async (context) => {
    await context.settling.finishWrites(context);
    await beforeInput(context, page);
    const reply = await follow(page, url, { ...options, ...timeLeft(context) });
    checkStatus(url, reply.status(), status);
    const text = await reply.text();
    const found = jsonPath === undefined ? { value: text } : atJsonPath(text, jsonPath);
    if (found instanceof NotYet) throw failure(`the reply to have ${jsonPath}`, found);
    return asText(found.value);
  });
}

/** Answers a request from a mock. One at another origin gets nothing that signs the app in. */
export async function answerFrom(route: Route, url: string): Promise<void> {
  const asked = new URL(route.request().url());
  const headers = headersForMock(route.request().headers(), asked, new URL(url, asked));
  await route.fulfill({ response: await route.fetch({ url, headers }) });
}

/** Adds headers to requests for these origins. Unlike Matinee, Playwright keeps them on a redirect. */
export async function sendHeaders(
  page: Page,
  origins: string[],
  headers: Record<string, string>,
): Promise<void> {
  await page.context().route(
    (url) => origins.includes(url.origin),
    (route) => route.fallback({ headers: { ...route.request().headers(), ...headers } }),
  );
}

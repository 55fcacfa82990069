import type { Helper } from './helper.ts';

export const networkHelpers = {
  valueAt: {
    needs: ['asText'],
    code: `
function valueAt(json: string, path: string) {
  const value = path.split('.').reduce((inner, key) => inner?.[key], JSON.parse(json));
  expect(value, path).toBeDefined();
  return asText(value);
}`,
  },
  sendHeaders: {
    code: `
/** Adds headers to requests for these origins. Unlike Matinee, Playwright keeps them on a redirect. */
function sendHeaders(page: Page, origins: string[], headers: Record<string, string>) {
  return page.context().route(
    (url) => origins.includes(url.origin),
    (route) => route.fallback({ headers: { ...route.request().headers(), ...headers } }),
  );
}`,
  },
  send: {
    needs: ['valueAt'],
    code: `
/** Sends a request with the browser's cookies, and gives the reply or a value in it. */
async function send(
  page: Page,
  url: string,
  options: {
    method?: string;
    headers?: Record<string, string>;
    json?: unknown;
    status?: number;
    jsonPath?: string;
    timeout?: number;
  } = {},
) {
  const { json, status, jsonPath, method = json === undefined ? 'GET' : 'POST' } = options;
  const response = await page.request.fetch(url, {
    method,
    headers: { ...(json !== undefined && { 'content-type': 'application/json' }), ...options.headers },
    data: JSON.stringify(json),
    timeout: options.timeout,
  });
  if (status) expect(response.status()).toBe(status);
  else expect(response.status()).toBeLessThan(400);
  return jsonPath ? valueAt(await response.text(), jsonPath) : response.text();
}`,
  },
  expectResponse: {
    needs: ['valueAt', 'onEachContext', 'secondThoughts'],
    code: `
const exchanges: { request: Request; at: number; body: Promise<string | undefined> }[] = [];
test.afterEach(() => void exchanges.splice(0));
onEachContext((context) =>
  context.on('request', (request) => {
    const body = request.response().then((response) => response?.text());
    exchanges.push({ request, at: Date.now(), body: body.catch(() => undefined) });
  }),
);

/** Checks the response to the latest request for an address, which may have come before this step. */
async function expectResponse(
  expected: {
    url: string;
    method?: string;
    since?: number;
    status?: number;
    requestContains?: string;
    bodyContains?: string;
    jsonPath?: string;
    value?: string | RegExp;
    not?: boolean;
  },
  timeout: number,
) {
  const { url, method, since = 0, status, requestContains, bodyContains, jsonPath, value } = expected;
  const fits = ({ request, at }: (typeof exchanges)[number]) =>
    request.url().includes(url) && request.method() === (method?.toUpperCase() ?? request.method()) && at >= since;
  await secondThoughts();
  await expect(async () => {
    const latest = exchanges.findLast(fits);
    const response = await latest?.request.response();
    if (!latest || !response) throw new Error(\`No response from \${url}\`);
    if (status) expect(response.status()).toBe(status);
    if (requestContains) expect(latest.request.postData()).toContain(requestContains);
    if (bodyContains) expect(await latest.body).toContain(bodyContains);
    if (!jsonPath) return;
    const found = expect(valueAt((await latest.body) ?? '', jsonPath));
    if (value instanceof RegExp) (expected.not ? found.not : found).toMatch(value);
    else if (value !== undefined) (expected.not ? found.not : found).toBe(value);
  }).toPass({ timeout, intervals: [100] });
}`,
  },
  messages: {
    needs: ['onEachPage'],
    code: `
const sockets: { url: string; frames: { direction: string; text: string }[] }[] = [];
test.afterEach(() => void sockets.splice(0));
onEachPage((page) =>
  page.on('websocket', (socket) => {
    const frames: (typeof sockets)[number]['frames'] = [];
    sockets.push({ url: socket.url(), frames });
    const keep = (direction: string) => (frame: { payload: string | Buffer }) =>
      frames.push({ direction, text: String(frame.payload) });
    socket.on('framesent', keep('sent')).on('framereceived', keep('received'));
  }),
);

/** The WebSocket messages since the test began. With no such socket, no check of them passes. */
function messages({ url = '', direction = '' } = {}) {
  const opened = sockets.filter((socket) => socket.url.includes(url));
  if (opened.length === 0) return undefined;
  return opened
    .flatMap((socket) => socket.frames)
    .filter((frame) => frame.direction.includes(direction))
    .map((frame) => frame.text);
}`,
  },
  expectDownload: {
    needs: ['onEachPage'],
    imports: ["import { readFileSync } from 'node:fs';"],
    code: `
const downloads: Download[] = [];
test.afterEach(() => void downloads.splice(0));
onEachPage((page) => page.on('download', (download) => downloads.push(download)));

async function expectDownload(expected: { filename?: string; contains?: string }, timeout: number) {
  const { filename, contains = '' } = expected;
  const contents = () =>
    Promise.all(
      downloads
        .filter((download) => !filename || download.suggestedFilename() === filename)
        .map(async (download) => readFileSync(await download.path(), 'utf8')),
    );
  await expect.poll(contents, { timeout }).toContainEqual(expect.stringContaining(contains));
}`,
  },
} satisfies Record<string, Helper>;

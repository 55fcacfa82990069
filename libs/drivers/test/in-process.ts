import { replay } from '@matinee/replay';
import { applyEvent, queuedResult } from '@matinee/results';
import { serveSite } from '@matinee/testing/site';
import { expect, test } from 'vitest';
import type { Browsers } from '../src/index.ts';

export const goto = (url: string) => ({ type: 'goto', url });
export const holds = (script: string) => ({ type: 'assertScript', script });

/** Replays steps with no evidence. `more` is added to the test, and `job` to its job. */
export async function runSteps(
  browsers: Browsers,
  engine: string,
  steps,
  { job = {}, ports = {}, ...more }: any = {},
) {
  const given = { name: 'A test', timeoutMs: 60_000, steps, ...more };
  const result = queuedResult('1', given, engine);
  const evidence = { video: false, trace: false };
  await replay(
    {
      test: given,
      subflows: {},
      engine,
      seed: '',
      secrets: {},
      storageStates: {},
      evidence,
      ...job,
    },
    browsers.open,
    {
      emit: (event) => applyEvent(result, event),
      readFile: () => Promise.reject(new Error('No files')),
      saveArtifact: async ({ name, contentType }) => ({ name, contentType, url: name, size: 0 }),
      ...ports,
    },
  );
  return { ...result, outcome: [result.status, result.error ?? []].flat().join(': ') };
}

const inStore = (work: string) => `(await new Promise((done) => {
  const opening = indexedDB.open('auth');
  opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
  opening.onsuccess = () => {
    const transaction = opening.result.transaction('keys', 'readwrite');
    const request = transaction.objectStore('keys').${work};
    transaction.oncomplete = () => (opening.result.close(), done(request.result));
  };
}))`;

export const signIn = {
  type: 'evaluate',
  script: `document.cookie = 'c=1', localStorage.l = 2, sessionStorage.s = 3, ${inStore("put({ n: 4 }, 'i')")}`,
};
/** Gives `c=1,2,3,4` after `signIn`, and `,,,` with none. */
export const signedIn = `[document.cookie, localStorage.l, sessionStorage.s, ${inStore("get('i')")}?.n].join()`;

/** A site, and a listener that the address rule keeps everything from. */
export async function guardedSites() {
  const inner = await serveSite();
  let reached = 0;
  inner.server.on('connection', () => reached++);
  const site = await serveSite({
    '/': '<h1>Home</h1>',
    '/redirect': (_request, response) => response.writeHead(302, { location: inner.url }).end(),
    '/worker.js': (_request, response) =>
      response.setHeader('content-type', 'text/javascript').end(
        `fetch('${inner.url}', { mode: 'no-cors' }).catch(() => {
          new WebSocket('ws://127.0.0.1:${inner.port}').onerror = () => postMessage(true);
        })`,
      ),
  });
  return {
    site,
    inner,
    reached: () => reached,
    addressRule: { innerPorts: [{ host: 'localhost', port: inner.port }] },
    close: () => (site.close(), inner.close()),
  };
}

/** What has to hold on every engine. */
export function testTheBasics(
  browsers: Browsers,
  engine: string,
  { site, inner, reached }: Awaited<ReturnType<typeof guardedSites>>,
) {
  const run = (steps, more = {}) =>
    runSteps(browsers, engine, steps, { baseUrl: site.url, ...more });

  test('a run starts with nothing of the last, and a sign-in carries over only where it is given', async () => {
    let saved;
    const keep = { job: { keepSignIn: true }, ports: { onSignIn: (state) => (saved = state) } };
    expect((await run([goto('/'), signIn], keep)).outcome).toBe('passed');
    const steps = [
      goto('/'),
      holds(`${signedIn} === ',,,'`),
      { type: 'switchUser', user: 'ada', storageStateId: 'ada' },
      goto('/'),
      holds(`${signedIn} === 'c=1,2,3,4'`),
    ];
    expect((await run(steps, { job: { storageStates: { ada: saved } } })).outcome).toBe('passed');
  });

  test('nothing reaches an inner port, and the step says why', async () => {
    const refused = [
      goto(inner.url),
      goto(`http://localhost:${inner.port}`),
      goto('/redirect'),
      { type: 'request', url: '/redirect' },
    ];
    const { resultData, outcome } = await run([
      ...refused.map((step) => ({ ...step, allowFail: true })),
      goto('/'),
      holds(
        `new Promise((done) => (new WebSocket('ws://127.0.0.1:${inner.port}').onerror = () => done(true)))`,
      ),
      holds(`new Promise((done) => (new Worker('/worker.js').onmessage = () => done(true)))`),
    ]);
    expect([outcome, reached()]).toEqual(['passed', 0]);
    for (const { error } of resultData.extras.steps.slice(0, refused.length))
      expect(error).toContain(`port ${inner.port} is one of Matinee's own inner ports`);
  });

  test("a test's headers go with its pages and its WebSockets, and a mock gets the request's body", async () => {
    using own = await serveSite({
      '/mock': (_request, response, body) => response.end(`got ${body}`),
    });
    const upgrades: unknown[] = [];
    own.server.on(
      'upgrade',
      ({ headers }, socket) => (upgrades.push(headers['x-team']), socket.destroy()),
    );
    const { outcome } = await run(
      [
        goto('/'),
        holds(
          `new Promise((done) => (new WebSocket('ws://127.0.0.1:${own.port}').onerror = () => done(true)))`,
        ),
        holds(`(await (await fetch('/api', { method: 'POST', body: 'it' })).text()) === 'got it'`),
      ],
      {
        baseUrl: own.url,
        http: { headers: { 'x-team': 'qa' } },
        networkRules: [{ urlPattern: '/api', action: 'mock', redirectUrl: `${own.url}/mock` }],
      },
    );
    expect([outcome, own.requests[0]!.headers['x-team'], upgrades[0]]).toEqual([
      'passed',
      'qa',
      'qa',
    ]);
  });

  test("a mock gets the app's credentials only at the app's own origin", async () => {
    using own = await serveSite();
    using other = await serveSite();
    const sent = { authorization: 'Bearer b', 'x-api-key': 'k', 'x-tenant': 't' };
    const call = (path: string) =>
      holds(`(await fetch('${path}', { headers: ${JSON.stringify(sent)} })).ok`);
    const { outcome } = await run(
      [goto('/'), holds(`Boolean((document.cookie = 'c=1'))`), call('/near'), call('/far')],
      {
        baseUrl: own.url,
        networkRules: [
          { urlPattern: '/near', action: 'mock', redirectUrl: `${own.url}/mock` },
          { urlPattern: '/far', action: 'mock', redirectUrl: `${other.url}/mock` },
        ],
      },
    );
    expect(outcome).toBe('passed');
    const [near, far] = [own, other].map(
      ({ requests }) => requests.find(({ url }) => url === '/mock')!.headers,
    );
    expect(near).toMatchObject({ ...sent, cookie: 'c=1' });
    expect(far!['x-tenant']).toBe('t');
    expect(
      ['authorization', 'x-api-key', 'cookie', 'referer'].filter((name) => far![name]),
    ).toEqual([]);
  });
}

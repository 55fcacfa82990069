import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import { Browsers } from '../src/index.ts';
import { goto, holds, runSteps, signedIn, signIn } from './in-process.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

const sent =
  (body: string, headers: object, status = 200) =>
  (_request, response) =>
    response.writeHead(status, headers).end(body);
const script = (body: string) => sent(body, { 'content-type': 'text/javascript' });
const forAYear = { 'cache-control': 'max-age=31536000, immutable', etag: '"1"' };
const evaluate = (code: string) => ({ type: 'evaluate', script: code });

/** Both are in each page. A frame does them when its parent asks. */
const leaveAndFind = `
  async function leave() {
    localStorage.l = sessionStorage.s = window.name = 'left';
    document.cookie = 'plain=1; max-age=9999';
    document.cookie = 'partitioned=1; SameSite=None; Secure; Partitioned';
    await fetch('/cookie');
    await new Promise((done) => (indexedDB.open('open').onsuccess = done));
    await (await caches.open('cache')).add('/data');
    await (await navigator.storage.getDirectory()).getFileHandle('file', { create: true });
    await (await navigator.storageBuckets.open('bucket')).caches.open('cache');
    await new Promise((held) => navigator.locks.request('page', () => new Promise(held)));
    await navigator.serviceWorker.register('/service.js');
    await navigator.serviceWorker.ready;
    history.pushState('left', '', '#left');
    setInterval(() => (localStorage.timer = 1));
    for (const type of ['pagehide', 'visibilitychange', 'beforeunload'])
      addEventListener(type, (event) => {
        localStorage.late = sessionStorage.late = document.cookie = 'late=1';
        navigator.sendBeacon('/cookie?late');
        event.preventDefault();
      });
  }
  const find = async () => ({
    local: Object.keys(localStorage),
    session: Object.keys(sessionStorage),
    cookies: [document.cookie, await (await fetch('/cookies')).text()],
    databases: await indexedDB.databases(),
    caches: await caches.keys(),
    files: await Array.fromAsync((await navigator.storage.getDirectory()).keys()),
    buckets: await navigator.storageBuckets.keys(),
    locks: (await navigator.locks.query()).held.filter(({ name }) => name === 'page'),
    serviceWorkers: (await navigator.serviceWorker.getRegistrations()).length,
    visitors: await new Promise((done) => {
      new SharedWorker('/shared.js', { extendedLifetime: true }).port.onmessage = ({ data }) => done(data);
    }),
    cached: await fetch('/data', { cache: 'only-if-cached', mode: 'same-origin' }).then(() => true, () => false),
    tab: [window.name, history.length, history.state, navigation.entries().length, document.referrer, opener],
    input: [document.querySelector('h1:hover') !== null, document.hasFocus() && top === self],
    permissions: await Promise.all(['geolocation', 'notifications', 'clipboard-write'].map(
      async (name) => (await navigator.permissions.query({ name })).state)),
    emulated: [innerWidth, devicePixelRatio, navigator.userAgent, navigator.maxTouchPoints, navigator.language,
      new Date(0).toString(), matchMedia('(prefers-color-scheme: dark)').matches],
    globals: Object.getOwnPropertyNames(window).length,
  });
  addEventListener('message', async ({ data, ports }) => ports[0].postMessage(await (data === 'leave' ? leave : find)()));
  const ask = (data) => new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = (event) => done(event.data);
    frames[0].postMessage(data, '*', [port2]);
  });`;

const statefulPages = {
  '/': `<h1>Home</h1><script>${leaveAndFind}</script>
    <script>if (top === self) document.write('<iframe src="//localhost:' + location.port + '"></iframe>')</script>`,
  '/cookie': sent('', { 'set-cookie': 'hidden=1; HttpOnly; Max-Age=9999' }),
  '/cookies': ({ headers }, response) => response.end(headers.cookie ?? ''),
  '/data': sent('mine', forAYear),
  '/service.js': script(`onfetch = () => {}; setInterval(() => caches.open('worker'), 5)`),
  '/shared.js': script(
    `let visitors = 0; onconnect = ({ ports }) => ports[0].postMessage(visitors++)`,
  ),
};

let batches = 0;
/** Runs tests as one batch, and notes the tab that each had. */
function newBatch(baseUrl: string, settings = {}) {
  const batch = `batch ${++batches}`;
  const tabs: string[] = [];
  const watched = {
    async open(options) {
      const driver = await browsers.open(options);
      const tree: any = await driver.devTools!.send('Page.getFrameTree');
      tabs.push(tree.frameTree.frame.id);
      return driver;
    },
  } as Browsers;
  return {
    isInLastTab: () => tabs.at(-1) === tabs.at(-2),
    async run(steps, { job = {}, ...more }: any = {}) {
      const given = { baseUrl, timeoutMs: 8000, ...settings, ...more, job: { batch, ...job } };
      return (await runSteps(watched, 'chromium', steps, given)).outcome;
    },
  };
}

describe('the next run of a batch', () => {
  test.for([
    {},
    {
      emulation: {
        device: 'Pixel 7',
        locale: 'de-DE',
        timezone: 'Asia/Tokyo',
        colorScheme: 'dark',
        permissions: ['notifications'],
      },
    },
  ])('gets the same tab, and finds what a new one has: %j', async (settings) => {
    using site = await serveSite(statefulPages);
    const batch = newBatch(site.url, settings);
    const report = evaluate(
      `void await fetch('/found', { method: 'POST', body: JSON.stringify([await find(), await ask('find')]) })`,
    );
    const leaveAll = [
      evaluate(`void await Promise.all([leave(), ask('leave')])`),
      { type: 'click', target: 'Home' },
      { type: 'switchUser', user: 'other' },
      goto('/'),
      evaluate('void await leave()'),
    ];
    const elsewhere = [goto(`http://localhost:${site.port}/`), report];
    const steps = [...elsewhere, evaluate('void await leave()'), goto('/'), report, ...leaveAll];
    expect(await batch.run(steps)).toBe('passed');
    for (let round = 0; round < 2; round++)
      expect([await batch.run(steps), batch.isInLastTab()]).toEqual(['passed', true]);

    const found = site.requests
      .filter(({ url }) => url === '/found')
      .map(({ body }) => JSON.parse(body));
    expect(found[0][0]).toMatchObject({ local: [], cookies: ['', ''], visitors: 0, cached: false });
    // Its own workers go on meanwhile, so the second look of a run is compared without what they write.
    const steady = (looks) =>
      looks.map((look) => ({ ...look, caches: look.caches.filter((name) => name !== 'worker') }));
    expect([found[2], found[4]]).toEqual([found[0], found[0]]);
    expect([found[3], found[5]].map(steady)).toEqual([found[1], found[1]].map(steady));
  });

  test('sees a new build at once, and asks again for all that a browser would remember', async () => {
    let build = 1;
    using site = await serveSite({
      '/': '<script src="/app.js"></script><link rel="stylesheet" href="/app.css">',
      '/app.js': (_request, response) => response.writeHead(200, forAYear).end(`build = ${build}`),
      '/app.css': (_request, response) =>
        response
          .writeHead(200, { ...forAYear, 'content-type': 'text/css' })
          .end(`html { order: ${build} }`),
      '/moved': sent('', { location: '/' }, 301),
      '/api': sent('', {
        ...forAYear,
        'access-control-allow-origin': '*',
        'access-control-allow-headers': '*',
        'access-control-max-age': '600',
      }),
    });
    const batch = newBatch(site.url);
    const asked: unknown[] = [];
    for (; build <= 3; build++) {
      const outcome = await batch.run([
        goto('/moved'),
        holds(
          `build === ${build} && getComputedStyle(document.documentElement).order === '${build}'`,
        ),
        holds(`(await fetch('//localhost:${site.port}/api', { headers: { 'x-a': '1' } })).ok`),
      ]);
      expect([outcome, batch.isInLastTab()]).toEqual(['passed', build > 1]);
      const requests = site.requests.splice(0);
      asked.push(requests.map(({ url, headers }) => [url, headers['if-none-match']]).toSorted());
    }
    expect(asked).toEqual([asked[0], asked[0], asked[0]]);
  });

  test('gets a new tab if the last is weighed down by pictures', async () => {
    const pictures = Array.from({ length: 320 }, (_, n) => `<img src="/icon.svg?${n}">`);
    const svg = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>';
    using site = await serveSite({
      '/': pictures.join(''),
      '/icon.svg': sent(svg, { 'content-type': 'image/svg+xml' }),
    });
    const batch = newBatch(site.url);
    const drawn = holds('[...document.images].every((image) => image.naturalWidth)');
    expect(await batch.run([goto('/'), drawn])).toBe('passed');
    expect([await batch.run([goto('/')]), batch.isInLastTab()]).toEqual(['passed', false]);
  });

  test('gets no cookie from a reply that the last one left open', async () => {
    let onAsked;
    const asked = new Promise((resolve) => (onAsked = resolve));
    let answer = () => {};
    using site = await serveSite({
      '/slow': (_request, response) => {
        answer = () => response.writeHead(200, { 'set-cookie': 'late=1' }).end();
        onAsked();
      },
      '/when-asked': (_request, response) => void asked.then(() => response.end()),
      '/answer': (_request, response) => (answer(), response.end()),
    });
    const batch = newBatch(site.url);
    const start = `void (fetch('/slow', { keepalive: true }), await fetch('/when-asked'))`;
    expect(await batch.run([goto('/'), evaluate(start)], { timeoutMs: 1000 })).toBe('passed');
    const outcome = await batch.run([goto('/answer'), goto('/'), holds(`document.cookie === ''`)]);
    expect([outcome, batch.isInLastTab()]).toEqual(['passed', true]);
    expect(site.requests.filter(({ url }) => url === '/slow')).toHaveLength(1);
  });

  test('has its own sign-in, rules and secrets, and none of the last', async () => {
    using site = await serveSite();
    const batch = newBatch(site.url);
    let saved;
    const keep = { job: { keepSignIn: true }, ports: { onSignIn: (state) => (saved = state) } };
    expect(await batch.run([goto('/'), signIn], keep)).toBe('passed');
    const as = (state) => ({ job: { storageStateId: 'a', storageStates: { a: state } } });
    const simple = { ...saved, origins: saved.origins.map((each) => ({ ...each, indexedDB: [] })) };
    const has = (text: string) => [
      goto('/'),
      holds(`${signedIn} === '${text}' && history.length === 2`),
    ];
    expect([await batch.run(has('c=1,2,3,'), as(simple)), batch.isInLastTab()]).toEqual([
      'passed',
      true,
    ]);
    expect([await batch.run(has(',,,')), batch.isInLastTab()]).toEqual(['passed', true]);
    expect(await batch.run(has('c=1,2,3,4'), as(saved))).toBe('passed');

    const stubbed = (urlPattern: string) => ({
      networkRules: [{ urlPattern, action: 'stub', body: 'stub' }],
    });
    const reads = (text: string) => [
      goto('/'),
      holds(`(await (await fetch('/a')).text()) === '${text}'`),
    ];
    expect(await batch.run(reads('stub'), stubbed('/a'))).toBe('passed');
    expect([await batch.run(reads('ok'), stubbed('/b')), batch.isInLastTab()]).toEqual([
      'passed',
      true,
    ]);
  });

  test('gets the same tab while other batches keep the browser busy', async () => {
    using site = await serveSite();
    const runBatch = async () => {
      const batch = newBatch(site.url);
      await batch.run([goto('/')]);
      for (let run = 0; run < 30; run++)
        expect([await batch.run([goto('/')]), batch.isInLastTab()]).toEqual(['passed', true]);
    };
    await Promise.all([runBatch(), runBatch(), runBatch()]);
  });

  test('reads its own clipboard, and nothing that the last one copied or selected', async () => {
    using site = await serveSite({ '/': '<input aria-label="Note">' });
    const batch = newBatch(site.url, { emulation: { permissions: ['clipboard-read'] } });
    const reads = (text: string) =>
      holds(`(await navigator.clipboard.readText()) === '${text}' &&
        (await (await (await navigator.clipboard.read())[0].getType('text/plain')).text()) === '${text}'`);
    const target = { label: 'Note' };
    const steps = [
      goto('/'),
      { type: 'click', target, button: 'middle' },
      { type: 'assertValue', target, value: '' },
      reads(''),
      { type: 'fill', target, value: 'mine' },
      { type: 'press', key: 'Control+a' },
      { type: 'press', key: 'Control+c' },
      reads('mine'),
    ];
    expect([await batch.run(steps), await batch.run(steps)]).toEqual(['passed', 'passed']);
  });

  const askFor = `const call = new XMLHttpRequest(); call.open('GET', '/private', false, 'ada', 'secret'); call.send();`;
  test.for([
    ['a page', (url) => [goto(`${url.replace('//', '//ada:secret@')}/private`)]],
    ['a redirect', () => [goto('/to-private')]],
    ['a call', () => [goto('/'), evaluate(`(() => { ${askFor} })()`)]],
    [
      'a worker',
      () => [
        goto('/'),
        holds(`new Promise((done) => (new Worker('/w.js').onmessage = () => done(true)))`),
      ],
    ],
    [
      'a shared worker',
      () => [
        goto('/'),
        holds(
          `new Promise((done) => (new SharedWorker('/w.js').port.onmessage = () => done(true)))`,
        ),
      ],
    ],
  ] as const)('sends no password that %s had in its address', async ([, stepsFor]) => {
    using site = await serveSite({
      '/private': ({ headers }, response) =>
        response
          .writeHead(headers.authorization ? 200 : 401, { 'www-authenticate': 'Basic realm="a"' })
          .end('Hi'),
      '/to-private': ({ headers }, response) =>
        response.writeHead(302, { location: `http://ada:secret@${headers.host}/private` }).end(),
      '/w.js': script(
        `${askFor} self.postMessage?.(1); onconnect = ({ ports }) => ports[0].postMessage(1)`,
      ),
    });
    const batch = newBatch(site.url);
    const passwords = () =>
      site.requests.splice(0).filter(({ headers }) => headers.authorization).length;
    expect(await batch.run(stepsFor(site.url))).toBe('passed');
    expect(passwords()).toBeGreaterThan(0);
    expect(await batch.run([goto('/'), holds(`(await fetch('/private')).status === 401`)])).toBe(
      'passed',
    );
    expect(passwords()).toBe(0);
  });

  const visit = [goto('/')];
  test.for([
    ['failed', [goto('/'), { ...holds('false'), timeoutMs: 1 }], {}],
    ['gave a step up', [goto('/'), { ...holds('false'), timeoutMs: 1, allowFail: true }], {}],
    [
      'left a second tab',
      [goto('/'), evaluate(`void open('/second')`), { type: 'switchTab', url: '/second' }],
      {},
    ],
    ['was given client hints', [goto('/hints')], {}],
    ['was of another batch', visit, { job: { batch: 'another' } }],
    ['had another viewport', visit, { viewport: '500x500' }],
    ['had other credentials', visit, { http: { credentials: { username: 'a', password: 'b' } } }],
  ] as const)('gets a new context if the last %s', async ([, steps, more]) => {
    using site = await serveSite({ '/hints': sent('Hi', { 'accept-ch': 'Sec-CH-UA-Model' }) });
    const batch = newBatch(site.url);
    expect(await batch.run(steps, more)).not.toMatch(/^broken/);
    expect([await batch.run(visit), batch.isInLastTab()]).toEqual(['passed', false]);
  });

  test.for([
    ['is of no batch, as a retry is', visit, { job: { batch: undefined } }],
    ['measures', [goto('/'), { type: 'measurePerf' }], {}],
    ['is traced', visit, { job: { evidence: { trace: true } } }],
  ] as const)('gets a new context if it %s', async ([, steps, more]) => {
    using site = await serveSite();
    const batch = newBatch(site.url);
    await batch.run(visit);
    expect([await batch.run(steps, more), batch.isInLastTab()]).toEqual(['passed', false]);
  });
});

// Inputs that once held a runner's event loop, or killed or bloated what other runs use.
import { createHash, randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { unzipSync } from 'fflate';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { goto, holds, runSteps } from '../../libs/drivers/test/in-process.ts';

const huge = Buffer.alloc(60e6, 'a');
const long = 'a'.repeat(200);
const site = await serveSite({
  '/': `<!doctype html><html lang="en"><title>Home</title><h1>${long}</h1><input type="file" multiple id="input">
    <button onclick="input.click()">Choose</button><a href="/file">Save</a>`,
  '/cookie': (_request, response) => response.setHeader('set-cookie', 'a=1').end('{"id":7}'),
  '/huge': (_request, response) => response.end(huge),
  '/packed': (_request, response) =>
    response.setHeader('content-encoding', 'gzip').end(gzipSync(huge, { level: 1 })),
  '/file': (_request, response) =>
    response
      .setHeader('content-disposition', 'attachment; filename=file.txt')
      .end(`${'a'.repeat(2 ** 21 - 3)}the end`),
  [`/fail/${long}`]: (_request, response) => response.writeHead(500).end(),
});
new WebSocketServer({ server: site.server }).on('connection', (socket) =>
  socket.on('error', () => {}).send(huge.toString()),
);
const browsers = new Browsers();
const bystander = await browsers.open({ engine: 'chromium', viewport: { width: 99, height: 99 } });
afterEach(async () => expect(await bystander.script!.evaluate('1 + 1', {})).toBe(2));
afterAll(() => (site.close(), browsers.close()));

const run = (steps, more = {}) =>
  runSteps(browsers, 'chromium', [goto('/'), ...steps], {
    baseUrl: site.url,
    timeoutMs: 30_000,
    ...more,
  });
const script = (source: string, more = {}) => ({ type: 'evaluate', script: source, ...more });

describe('a pattern that backtracks', () => {
  const endless = String.raw`(\w+)+(?=\.png)`;
  const cause = /^broken: .*The pattern .*\(\?=.* takes more than 2 s to match/s;

  test.for(['**/*a*a*a*a*a*a*a*a*a*a*.png', String.raw`/(\w+)+\.png$/`])(
    'works as a rule: %s',
    async (urlPattern) => {
      const status = (path: string) => `(await fetch('/${long}${path}')).status`;
      const steps = [holds(`${status('.gif')} === 200 && ${status('/aaaaaaaaaaa.png')} === 201`)];
      const networkRules = [{ urlPattern, action: 'stub', status: 201 }];
      expect((await run(steps, { networkRules })).outcome).toBe('passed');
    },
  );

  test('fails the step where a rule passes the limit, and the request goes nowhere', async () => {
    const networkRules = [{ urlPattern: `/${endless}/`, action: 'block' }];
    const steps = [script(`fetch('/held/${long}').catch(() => 0)`)];
    expect((await run(steps, { networkRules })).outcome).toMatch(cause);
    expect(site.requests.filter(({ url }) => url.startsWith('/held'))).toEqual([]);
  });

  test('fails an assertion with "not", and a step with allowErrors', async () => {
    const write = `fetch('/fail/${long}', { method: 'POST' }).then(() => 0)`;
    const runs = await Promise.all([
      run([{ type: 'assertText', target: { css: 'h1' }, matches: endless, not: true }]),
      run([script(write, { allowErrors: [`/${endless}/`] })]),
    ]);
    for (const { outcome } of runs) expect(outcome).toMatch(cause);
  });
});

describe('what is large', () => {
  const files = { a: randomBytes(40e6), b: randomBytes(40e6 + 1) };
  const readFile = async (id: string) => ({
    name: `${id}.pdf`,
    contentType: 'application/pdf',
    data: files[id],
  });

  test.for(['input', 'button'])('two files of 40 MB arrive whole through %s', async (css) => {
    const wanted = Object.entries(files).map(
      ([id, data]) =>
        `${id}.pdf application/pdf ${createHash('sha1').update(data).digest('base64')}`,
    );
    const got = `(await Promise.all([...input.files].map(async (file) => [file.name, file.type,
      btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest('SHA-1', await file.arrayBuffer()))))].join(' ')))).join()`;
    const steps = [
      { type: 'upload', target: { css }, files: ['a', 'b'] },
      holds(`${got} === '${wanted.join()}'`),
    ];
    expect((await run(steps, { ports: { readFile } })).outcome).toBe('passed');
  });

  test.for([
    ["a script's result", [script(`'a'.repeat(6e7)`, { as: 'text' })]],
    ["a request's reply", [{ type: 'request', url: '/huge' }]],
    ['a reply that unpacks', [{ type: 'request', url: '/packed' }]],
    [
      'a response body',
      [script(`void fetch('/huge')`), { type: 'assertResponse', url: '/huge', bodyContains: 'b' }],
    ],
    [
      'a WebSocket message',
      [
        script(`void new WebSocket('ws://' + location.host)`),
        { type: 'assertWebSocket', value: 'b' },
      ],
    ],
  ] as const)('%s past the limit fails with that cause', async ([, steps]) => {
    expect((await run(steps)).outcome).toMatch(
      /^(failed|broken): .*larger than the limit of 50 MB/s,
    );
  });

  test('a reply below the limit is read whole, also while its cookie is stored', async () => {
    const steps = [
      { type: 'request', url: '/cookie', jsonPath: 'id', as: 'id' },
      holds(`vars.id === '7'`),
    ];
    expect((await run(steps)).outcome).toBe('passed');
  });

  test('a download is searched across its parts', async () => {
    const steps = [
      { type: 'click', target: 'Save' },
      { type: 'assertDownload', contains: 'the end' },
    ];
    expect((await run(steps)).outcome).toBe('passed');
  });

  test('a variable that doubles is stopped', async () => {
    const steps = [
      { type: 'repeat', times: 40, steps: [script('vars.text + vars.text', { as: 'text' })] },
    ];
    expect((await run(steps, { vars: { text: 'a'.repeat(1e4) } })).outcome).toContain(
      'beyond 10 million characters',
    );
  });

  test('an audit that runs out of time says so', async () => {
    const fill = script(
      `void (document.body.innerHTML = '<p>Text <button>Go</button>'.repeat(20000))`,
    );
    const { outcome } = await run([fill, { type: 'audit', timeoutMs: 1000 }]);
    expect(outcome).toMatch(/^broken: .*checking its 400\d\d elements takes more than/s);
  });

  test('an audit refuses a page past its limit', async () => {
    const fill = script(`void (document.head.innerHTML = '<meta>'.repeat(100001))`);
    expect((await run([fill, { type: 'audit' }])).outcome).toContain(
      'an audit takes at most 100000',
    );
  });
});

describe('a flood', () => {
  test('of logs is cut short in the trace, and an exception after it still counts', async () => {
    let trace;
    const saveArtifact = async ({ name, contentType, data }) => {
      if (name.endsWith('.zip')) trace = unzipSync(data);
      return { name, contentType, url: name, size: 0 };
    };
    const flood = `{ for (let i = 0; i < 12000; i++) console.log(i); setTimeout(() => { throw new Error('Late'); }); }`;
    const { outcome } = await run(
      [script(`new Promise((done) => { ${flood} setTimeout(done); })`)],
      {
        job: { evidence: { video: false, trace: true }, failOnWarnings: true },
        ports: { saveArtifact },
      },
    );
    expect(outcome).toMatch(/^failed: .*Late/s);
    const events = Buffer.from(trace['trace.trace']).toString();
    expect(events.match(/"messageType":"log"/g)).toHaveLength(10_000);
    expect(events).toContain('some of its records are left out');
  });

  test('of broken images leaves room for a write that fails', async () => {
    const images = `await Promise.all(Array.from({ length: 1010 }, (_, i) =>
      new Promise((onerror) => Object.assign(new Image(), { onerror, src: '/image?' + i }))))`;
    const { outcome } = await run([
      script(`${images}, (await fetch('/fail/${long}', { method: 'POST' })).status`),
    ]);
    expect(outcome).toMatch(/^failed: .*POST .* answered 500/s);
  });
});

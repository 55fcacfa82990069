import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { afterAll, expect, test } from 'vitest';
import { goto, runSteps } from '../../libs/drivers/test/in-process.ts';

const browsers = new Browsers({});
afterAll(() => browsers.close());

const run = (site, steps, more = {}) =>
  runSteps(browsers, 'chromium', [goto(site.url), ...steps], more);
const notesOf = ({ resultData }) => resultData.extras.steps.flatMap(({ notes = [] }) => notes);

test("the action after a fill doesn't wait for what the fill set off", async () => {
  // The check is answered only once the next action has been done.
  let answer = () => {};
  using site = await serveSite({
    '/': `<input aria-label="Name" oninput="fetch('/check')"><button onclick="fetch('/next')">Next</button>`,
    '/check': (_request, response) => void next.then(() => response.end()),
    '/next': (_request, response) => (answer(), response.end()),
  });
  const next = new Promise<void>((resolve) => (answer = resolve));
  const result = await run(site, [
    { type: 'fill', target: { label: 'Name' }, value: 'A' },
    { type: 'click', target: 'Next' },
  ]);
  expect([result.outcome, notesOf(result)]).toEqual(['passed', []]);
});

test('a request that stays open is noted once, without its query', async () => {
  using site = await serveSite({
    '/': `<button onclick="fetch('/feed?token=abc')">Ask</button>`,
    '/feed': () => {},
  });
  const none = { type: 'assertHidden', target: 'Error' };
  const result = await run(site, [{ type: 'click', target: 'Ask' }, none, none], {
    timeoutMs: 10_000,
  });
  expect(result.outcome).toBe('passed');
  expect(notesOf(result)).toEqual([
    expect.stringMatching(/^Stopped waiting after \d+ s: GET http:\S+\/feed is still under way$/),
  ]);
});

test('timers are followed under a fixed clock, and the page gets no new global', async () => {
  using site = await serveSite({
    '/': `<button onclick="setTimeout(() => document.body.append(' Refused'), 700)">Save</button>`,
  });
  const { outcome } = await run(
    site,
    [
      { type: 'assertScript', script: '!/matinee/i.test(Reflect.ownKeys(window).map(String))' },
      { type: 'click', target: 'Save' },
      { type: 'assertText', target: { css: 'body' }, value: 'Refused', not: true, timeoutMs: 100 },
    ],
    { emulation: { clock: '2031-04-09T00:00:00Z' } },
  );
  expect(outcome).toMatch(/^failed: .*but it is "Save Refused"/);
});

test("a cancelled sub-flow's after steps stop when the run is abandoned", async () => {
  const [cancel, abandon] = [new AbortController(), new AbortController()];
  using site = await serveSite({
    '/': '<p>Home</p>',
    '/cancel': () => cancel.abort(),
    '/abandon': (_request, response) => (abandon.abort(), response.end()),
  });
  const request = (path: string) => ({ type: 'request', url: site.url + path });
  const flow = {
    name: 'Flow',
    steps: [request('/cancel')],
    after: [request('/abandon'), { type: 'wait', ms: 3_600_000 }],
  };
  const { status, resultData } = await run(site, [{ type: 'use', test: 'flow' }], {
    job: { subflows: { flow } },
    ports: { cancel: cancel.signal, abandon: abandon.signal },
  });
  expect(status).toBe('cancelled');
  expect(site.requests.map(({ url }) => url)).toContain('/abandon');
  expect(resultData.extras.steps[1]!.steps!.at(-1)!.status).toBe('skipped');
});

test('a paused run sends no input, finds its target anew, and keeps all its time', async () => {
  // The pause begins while the click waits for its button, and the button is replaced during it.
  let paused: Promise<void> | undefined;
  let resume = () => {};
  using site = await serveSite({
    '/': `<script>
      const offer = (n) => (document.body.innerHTML = '<button onclick="fetch(\\'/pay/' + n + '\\')">Pay</button>');
      fetch('/pause').then(() => (offer(1), setTimeout(() => (offer(2), fetch('/resume')), 8000)));
    </script><body>`,
    '/pause': (_request, response) => {
      paused = new Promise((resolve) => (resume = resolve));
      response.end();
    },
    '/resume': (_request, response) => ((paused = undefined), resume(), response.end()),
    '/pay/2': '',
  });
  const result = await run(site, [{ type: 'click', target: 'Pay', timeoutMs: 2500 }], {
    testTimeoutMs: 7000,
    ports: { paused: () => paused },
  });
  expect(result).toMatchObject({ status: 'passed' });
  expect(site.requests.map(({ url }) => url).filter((url) => /pay|resume/.test(url))).toEqual([
    '/resume',
    '/pay/2',
  ]);
  expect(notesOf(result)).toContainEqual(expect.stringContaining('lost touch with the grid'));
});

test("a script's allowErrors covers its own write, also after a click", async () => {
  using site = await serveSite({
    '/': '<button>Go</button>',
    '/fail': (_request, response) => response.writeHead(500).end(),
  });
  const script = `fetch('/fail', { method: 'POST' }).then(() => 0)`;
  const statusWith = async (allowErrors: string[]) =>
    (
      await run(site, [
        { type: 'click', target: 'Go' },
        { type: 'evaluate', script, allowErrors },
      ])
    ).status;
  expect([await statusWith(['**/fail']), await statusWith(['**/other'])]).toEqual([
    'passed',
    'failed',
  ]);
});

// Waits that Chromium runs leave out, and the pages on which they must not.
import { EventEmitter, once } from 'node:events';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { Browsers } from '../src/index.ts';
import { goto, holds, runSteps } from './in-process.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

const click = (target: string) => ({ type: 'click', target });
const shows = (text: string) => ({ type: 'assertVisible', target: { text } });
const script = (body: string) => (_request, response) =>
  response.setHeader('content-type', 'text/javascript').end(body);

/** Opens a page and runs steps on it. `show` adds a paragraph. */
async function runOn(
  page: string,
  steps,
  { pages = {}, onSite = (_site) => {}, ...more }: any = {},
) {
  const show = `show = (text) => document.body.append(Object.assign(document.createElement('p'), { textContent: text }))`;
  using site = await serveSite({
    '/': `<!doctype html><script>${show}</script><body>${page}`,
    ...pages,
  });
  onSite(site);
  const result = await runSteps(browsers, 'chromium', [goto('/'), ...steps], {
    baseUrl: site.url,
    ...more,
  });
  return { ...result, requests: site.requests };
}

describe('an animation', () => {
  const style = `<style>
    @keyframes slide { from { translate: 600px } }
    @keyframes leave { to { opacity: 0; visibility: hidden } }
    @keyframes away { 10%, 90% { translate: 0 } 0%, 100% { translate: 0 -200px } }
    #cover { position: fixed; inset: 0; background: white }
  </style>`;
  const go = `<button onclick="show('Went')">Go</button>`;

  test.for([
    ['moves', `<div id="it" style="animation: slide 1s linear">${go}</div>`],
    ['covers', `${go}<div id="cover" style="animation: leave 1s forwards"></div>`],
  ])('that %s the target is finished, and the page hears of it', async ([, page]) => {
    // One that ends in its own time starts over, so only finishing it lets the click through.
    const again = `<script>
      const element = document.querySelector('div');
      let animation, startTime;
      onanimationstart = () => ([animation] = element.getAnimations(), ({ startTime } = animation));
      onanimationend = () => (animation.startTime < startTime ? show('Ended early') : (animation.cancel(), animation.play()));
    </script>`;
    const steps = [click('Go'), shows('Ended early')];
    expect((await runOn(style + page + again, steps)).outcome).toBe('passed');
  });

  test('elsewhere is left to run', async () => {
    const page = `<div style="animation: slide 1s linear">${go}</div><p style="animation: slide 50s">Loading</p>`;
    const isRunning = `document.getAnimations().some(({ playState }) => playState === 'running')`;
    expect((await runOn(style + page, [click('Go'), holds(isRunning)])).outcome).toBe('passed');
  });

  test.for(['slide 1s, leave 0.4s 30s forwards', 'away 20s linear forwards'])(
    'that takes a toast away later is left to run: %s',
    async (animation) => {
      const page = `<div style="position: fixed; animation: ${animation}">${go}</div>`;
      expect(
        (await runOn(style + page, [click('Go'), shows('Went')], { timeoutMs: 40_000 })).outcome,
      ).toBe('passed');
    },
  );

  test.for(['50s forwards', '1s infinite steps(1)'])(
    'of %s still covers the target when its time is up',
    async (timing) => {
      const page = `${go}<div id="cover" style="animation: leave ${timing}"></div>`;
      const { outcome } = await runOn(style + page, [{ ...click('Go'), timeoutMs: 1200 }]);
      expect(outcome).toContain('it is covered by <div id="cover"');
    },
  );

  test('does not overtake a countdown that disables the target under it', async () => {
    const page = `${go}<div id="cover" style="animation: leave 1s forwards"></div>
      <script>setInterval(() => (document.querySelector('button').disabled = true), 700)</script>`;
    const { outcome } = await runOn(style + page, [{ ...click('Go'), timeoutMs: 2000 }]);
    expect(outcome).toContain('it is disabled');
  });
});

describe('the timers that follow the last input', () => {
  const saving = (code: string) => `<button onclick="start()">Save</button><script>
    const save = (body) => fetch('/save', { method: 'POST', body: JSON.stringify(body) });
    ${code}
  </script>`;
  const threeTimers = saving(`function start() {
    const clocks = () => [Date.now(), +new Date(), Temporal.Now.instant().epochMilliseconds, performance.now(),
      new Event('').timeStamp, performance.mark('mark').startTime, performance.measure('all').duration];
    const [before, click] = [clocks(), event];
    setTimeout(() => setTimeout(() => setTimeout(() => {
      save({ at: Date.now(), passed: [performance.now() - click.timeStamp, ...clocks().map((now, index) => now - before[index])] });
    }, 980), 990), 1000);
  }`);
  async function saved(page: string, more = {}, steps: object[] = [click('Save')]) {
    let got;
    const pages = {
      '/save': (_request, response, body) => {
        got = JSON.parse(body);
        got.isAhead = got.at > Date.now() + 5;
        response.end();
      },
    };
    expect((await runOn(page, steps, { pages, ...more })).outcome).toBe('passed');
    return got;
  }

  test("fire at once, and all of the page's clocks say that the time has passed", async () => {
    const { isAhead, passed } = await saved(threeTimers);
    expect(isAhead).toBe(true);
    expect(Math.min(...passed)).toBeGreaterThan(2960);
  });

  test.for([
    ['an `after` step follows', { after: [holds('true')] }, undefined],
    [
      'an action follows',
      {},
      [click('Save'), { type: 'wait', until: 'settled' }, { type: 'hover', target: 'Save' }],
    ],
  ] as const)('take their real time if %s', async ([, more, steps]) => {
    expect((await saved(threeTimers, more, steps && [...steps])).isAhead).toBe(false);
  });

  test.for([
    ['the server time for a write', `fetch('/job', { method: 'POST' })`],
    ['the server time for a read', `fetch('/job')`],
    ['a new worker time', `new Worker('data:text/javascript,')`],
  ])('take their real time if they give %s', async ([, code]) => {
    const page = saving(`async function start() {
      ${code};
      setTimeout(() => save({ at: Date.now() }), 900);
    }`);
    expect((await saved(page)).isAhead).toBe(false);
  });

  test('fire after a transition that ends before them', async () => {
    const page = saving(`function start() {
      const fallback = setTimeout(() => save({ by: 'timer' }), 1000);
      ontransitionend = () => (clearTimeout(fallback), save({ by: 'transition' }));
      document.querySelector('button').style = 'transition: opacity 200ms; opacity: 0.5';
    }`);
    expect((await saved(page)).by).toBe('transition');
  });

  test.for([
    ['a plain debounce', `const start = () => setTimeout(save, 900);`],
    [
      'a debounce that reads the clock',
      `function start(due = Date.now() + 900) {
        if (Date.now() >= due) save();
        else setTimeout(() => start(due), due - Date.now());
      }`,
    ],
  ])('still fail the run when the write of %s does', async ([, code]) => {
    const pages = { '/save': (_request, response) => response.writeHead(500).end() };
    expect((await runOn(saving(code!), [click('Save')], { pages })).outcome).toContain(
      'answered 500',
    );
  });

  test('still show the error that a check for absence is about', async () => {
    const page = saving(`const start = () => setTimeout(() => show('Not saved'), 900);`);
    const steps = [
      click('Save'),
      { type: 'assertHidden', target: { text: 'Not saved' }, timeoutMs: 1500 },
    ];
    expect((await runOn(page, steps)).status).toBe('failed');
  });

  test('leave `Date` as a page knows it', async () => {
    const checks = [
      `new Date() instanceof Date && new Date().constructor === Date && typeof Date() === 'string'`,
      `new (class extends Date { own = 1 })(5).own === 1 && +new Date(5) === 5 && Number.isNaN(+new Date(undefined))`,
      `Date.name === 'Date' && Date.length === 7 && Date.UTC(1970) === 0 && /native code/.test(Date.now)`,
    ];
    expect((await runOn('', checks.map(holds))).outcome).toBe('passed');
  });
});

describe.concurrent('a step that is waiting', () => {
  test('fails before its time is up when nothing is under way, and says so', async () => {
    const { resultData } = await runOn('<h1>Orders</h1>', [click('Export')]);
    expect(resultData.extras.steps[1]!.error).toContain(
      'the page has nothing under way that could change that',
    );
  });

  test('gets all of the time that it names itself', async () => {
    const { resultData } = await runOn('<h1>Orders</h1>', [
      { ...click('Export'), timeoutMs: 3500 },
    ]);
    const { error } = resultData.extras.steps[1]!;
    expect(error).toContain('nothing on the page matches');
    expect(error).not.toContain('nothing under way');
  });

  const laterMs = 3500;
  const later = (action: () => void) => void setTimeout(action, laterMs);
  const run = (code: string) => `<script>${code}</script>`;
  test.for<[string, string, object?]>([
    ['a long timer', run(`setTimeout(() => show('Ready'), ${laterMs})`)],
    ['a posted task', run(`scheduler.postTask(() => show('Ready'), { delay: ${laterMs} })`)],
    ['a signal', run(`(signal = AbortSignal.timeout(${laterMs})).onabort = () => show('Ready')`)],
    [
      'an animation',
      `<style>@keyframes a { to { color: red } }</style><i style="animation: a 1ms ${laterMs}ms" onanimationend="show('Ready')">a</i>`,
    ],
    [
      'an animation in a closed shadow tree',
      `<div></div>${run(`const root = document.querySelector('div').attachShadow({ mode: 'closed' });
        root.innerHTML = '<style>@keyframes a { to { color: red } }</style><i style="animation: a ${laterMs}ms">a</i>';
        root.lastChild.onanimationend = () => show('Ready')`)}`,
    ],
    [
      'an animation of nothing',
      run(
        `(clock = new Animation(new KeyframeEffect(null, null, ${laterMs}))).onfinish = () => show('Ready'); clock.play()`,
      ),
    ],
    [
      'an event stream to reconnect',
      run(`new EventSource('/events').onmessage = ({ data }) => show(data)`),
      {
        '/events': ({ headers }, response) =>
          response
            .writeHead(200, { 'content-type': 'text/event-stream' })
            .end(
              `retry: ${laterMs}\nid: 1\ndata: ${headers['last-event-id'] ? 'Ready' : 'Waiting'}\n\n`,
            ),
      },
    ],
    [
      'a refresh',
      `<meta http-equiv="refresh" content="4; url=/ready">`,
      { '/ready': '<p>Ready</p>' },
    ],
    [
      'a frame',
      `<iframe srcdoc="<script>setTimeout(() => parent.show('Ready'), ${laterMs})</script>"></iframe>`,
    ],
    [
      'a worker',
      run(`new Worker('/w.js').onmessage = () => show('Ready')`),
      { '/w.js': script(`setTimeout(() => postMessage(1), ${laterMs})`) },
    ],
    [
      'a shared worker',
      run(`(worker = new SharedWorker('/w.js')).port.onmessage = () => show('Ready')`),
      {
        '/w.js': script(
          `onconnect = ({ ports }) => setTimeout(() => ports[0].postMessage(1), ${laterMs})`,
        ),
      },
    ],
    [
      'an event stream',
      run(`new EventSource('/events').onmessage = () => show('Ready')`),
      {
        '/events': (_request, response) => {
          response.writeHead(200, { 'content-type': 'text/event-stream' }).write(':\n\n');
          later(() => response.write('data: 1\n\n'));
        },
      },
    ],
    [
      'a slow reply',
      run(`fetch('/slow').then(() => show('Ready'))`),
      { '/slow': (_request, response) => later(() => response.end()) },
    ],
  ])('still waits for %s', async ([, page, pages]) => {
    expect((await runOn(page, [shows('Ready')], { pages })).outcome).toBe('passed');
  });

  test('still waits for a socket', async () => {
    const onSite = ({ server }) =>
      new WebSocketServer({ server }).on('connection', (socket) =>
        later(() => socket.send('Ready')),
      );
    const page = run(`new WebSocket('ws://' + location.host).onmessage = ({ data }) => show(data)`);
    expect((await runOn(page, [shows('Ready')], { onSite })).outcome).toBe('passed');
  });
});

test.for([{}, { emulation: { device: 'Pixel 7' } }])(
  "nothing waits for a shared worker's script: %j",
  async (settings) => {
    const page = `<button>Go</button><script>new SharedWorker('/w.js')</script>`;
    const steps = [click('Go'), { type: 'wait', until: 'settled' }];
    const { outcome, resultData } = await runOn(page, steps, {
      pages: { '/w.js': script('') },
      ...settings,
    });
    expect([outcome, resultData.extras.steps.flatMap(({ notes = [] }) => notes)]).toEqual([
      'passed',
      [],
    ]);
  },
);

describe('keys that are sent at once', () => {
  const fill = (value: string) => ({ type: 'fill', target: { css: 'input' }, value });

  test('give the page the events that `type` gives it', async () => {
    const page = `<input><script>
      events = [];
      for (const type of ['keydown', 'keypress', 'beforeinput', 'input', 'keyup'])
        addEventListener(type, ({ key, code, keyCode, data, isTrusted }) => events.push([type, key, code, keyCode, data, isTrusted]));
    </script>`;
    const value = 'Ab 1-é?';
    const report = holds(
      `(await fetch('/events', { method: 'POST', body: JSON.stringify(events) })).ok`,
    );
    const eventsOf = async (step) =>
      JSON.parse(
        (await runOn(page, [step, report])).requests.find(({ url }) => url === '/events')!.body,
      );
    const filled = await eventsOf(fill(value));
    expect(filled).toHaveLength(value.length * 5);
    expect(filled).toEqual(await eventsOf({ ...fill(value), type: 'type' }));
  });

  test.for(['setTimeout', 'requestAnimationFrame'])(
    'stop at one that calls %s, and each key arrives once',
    async (queue) => {
      const page = `<input><script>
      const field = document.querySelector('input');
      keys = '';
      addEventListener('keydown', ({ key }) => {
        keys += key;
        if (key === '@') ${queue}(() => (seen = field.value));
      }, true);
    </script>`;
      const value = 'Thanks @bob, and see you all at the opening night';
      const steps = [fill(value), holds(`keys === '${value}' && seen === 'Thanks @'`)];
      expect((await runOn(page, steps)).outcome).toBe('passed');
    },
  );

  test('do not hide that a field loses the focus after each key', async () => {
    const page = `<input oninput="setTimeout(() => this.blur())">`;
    const { outcome } = await runOn(page, [fill('the tempest, on the opening night')]);
    expect(outcome).toContain('the page moves the focus');
  });

  test('are typed again into a field that drops keys while it is busy', async () => {
    const page = `<input onkeydown="return !this.isBusy" oninput="this.isBusy = true; requestAnimationFrame(() => (this.isBusy = false))">`;
    const steps = [fill('tempest'), holds(`document.querySelector('input').value === 'tempest'`)];
    expect((await runOn(page, steps)).outcome).toBe('passed');
  });
});

test('a read that a closed tab left unanswered is not waited for', async () => {
  const page = `<a href="/other" target="_blank">Open</a><button>Go</button>`;
  const server = new EventEmitter();
  const asked = once(server, 'asked');
  const pages = {
    '/other': `<body><script>
      onload = () => (fetch('/never'), fetch('/asked').then(() => document.body.append('Asked')));
    </script>`,
    '/never': () => server.emit('asked'),
    '/asked': (_request, response) => asked.then(() => response.end()),
  };
  const steps = [
    click('Open'),
    { type: 'switchTab', url: 'other' },
    shows('Asked'),
    { type: 'closeTab' },
    click('Go'),
  ];
  const result = await runOn(page, steps, { pages });
  expect(result.outcome).toBe('passed');
  expect(JSON.stringify(result.resultData.extras.steps.at(-1))).not.toContain('still under way');
});

describe('a write that gets no reply', () => {
  const save = `fetch('/save', { method: 'POST', signal: (window.saving = new AbortController()).signal })`;
  /** `then` runs once the server has the first write. It answers only a later one. */
  async function warningsOf(then: string, steps: object[]) {
    const server = new EventEmitter();
    const asked = once(server, 'asked');
    const button = `<button onclick="${save}.catch(() => {}); fetch('/asked').then(() => { ${then} })">Save</button>`;
    const pages = {
      '/popup': button,
      '/next': 'Saved',
      '/save': (_request, response) => server.emit('asked') || response.end(),
      '/asked': (_request, response) => asked.then(() => response.end()),
    };
    const page = `<button onclick="window.open('/popup')">Open</button>${button}`;
    const { outcome, resultData } = await runOn(page, steps, { pages });
    expect(outcome).toBe('passed');
    return (resultData.extras.warnings ?? []).map(({ kind }) => kind);
  }

  test('warns if the page leaves', async () => {
    const steps = [click('Save'), shows('Saved')];
    expect(await warningsOf(`location = '/next'`, steps)).toEqual(['unansweredWrite']);
  });

  test('warns if its tab closes itself', async () => {
    const steps = [
      click('Open'),
      { type: 'switchTab', url: 'popup' },
      click('Save'),
      shows('Saved'),
    ];
    const close = `opener.document.body.textContent = 'Saved'; window.close()`;
    expect(await warningsOf(close, steps)).toEqual(['unansweredWrite']);
  });

  test('is no trouble if the step allows it', async () => {
    const steps = [{ ...click('Save'), allowErrors: ['**/save'] }, shows('Saved')];
    expect(await warningsOf(`location = '/next'`, steps)).toEqual([]);
  });

  test('is no trouble if the page gives it up for another', async () => {
    const again = `saving.abort(); ${save}.then(() => (document.body.textContent = 'Saved'))`;
    expect(await warningsOf(again, [click('Save'), shows('Saved')])).toEqual([]);
  });
});

test('a drag begins only when the list that it takes from has been filtered', async () => {
  const page = `<input aria-label="Filter" oninput="setTimeout(() => (other.hidden = true), 900)">
    <p id="other">Inject</p>
    <p onmousedown="board.textContent = other.hidden ? 'Taken after' : 'Taken before'">Delay</p>
    <p id="board">Board</p>`;
  const steps = [
    { type: 'fill', target: { label: 'Filter' }, value: 'd' },
    { type: 'drag', target: { text: 'Delay' }, to: { css: '#board' } },
    shows('Taken after'),
  ];
  expect((await runOn(page, steps)).outcome).toBe('passed');
});

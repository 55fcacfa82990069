import { Browsers } from '@matinee/drivers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runTest, sitDown } from './person.ts';
import { serveFixtures } from './site.ts';

const browsers = new Browsers();
let site: Awaited<ReturnType<typeof serveFixtures>>;
beforeAll(async () => void (site = await serveFixtures()));
afterAll(() => (site.close(), browsers.close()));

const open = (path: string, job = {}) => sitDown(browsers, { startUrl: site.url + path, ...job });
const show = (markup: string, job = {}) =>
  sitDown(browsers, { startUrl: site.page(markup), ...job });
const middle = ({ x1, y1, x2, y2 }) => ({ x: (x1 + x2) / 2, y: (y1 + y2) / 2 });
const signIn = { role: 'button', name: 'Sign in' };

describe('short forms', () => {
  test('inspect, act and assert make a test that replays', async () => {
    await using person = await open('/login');
    const { elements } = await person.ask('inspect');
    const user = elements.find(({ text }) => text === 'Username');
    expect(user).toMatchObject({
      selector: '[data-testid="user"]',
      selectorKind: 'testId',
      editable: true,
    });
    await person.input({ action: 'fill', ...middle(user), value: 'Alice' });
    await person.input({ action: 'tap-element', match: 'Sign in' });
    await person.input({
      action: 'assert',
      assert: 'assertText',
      match: '#msg',
      value: 'Welcome, Alice',
    });

    expect(await person.steps()).toEqual([
      { type: 'goto', url: '/login' },
      { type: 'fill', target: { testId: 'user' }, value: 'Alice' },
      { type: 'click', target: signIn },
      { type: 'assertText', target: { css: '#msg' }, value: 'Welcome, Alice' },
    ]);
    expect(await person.test()).toMatchObject({ baseUrl: site.url });
    expect(await runTest(browsers, await person.test())).toMatchObject({ status: 'passed' });
  });

  test('what fails says why, and is not recorded', async () => {
    await using person = await open('/login');
    const error = async (request) =>
      (await person.ask('action', { timeoutMs: 300, ...request })).error;
    expect(
      await error({ action: 'assert', assert: 'assertText', match: 'h1#none', value: 'x' }),
    ).toBeDefined();
    expect(await error({ action: 'assert', assert: 'assertTitle', value: 'Home' })).toMatch(
      /"Home".*"Sign in"/,
    );
    expect(await error({ action: 'tap-element', match: 'Leave' })).toBe(
      'Expected one element for "Leave", but nothing that shows matches it',
    );
    expect(await error({ action: 'tap-element', match: 'Sign-in' })).toMatch(
      /matches it\. The closest (is|are) .*"Sign in"/,
    );
    expect(await error({ action: 'fill', value: 'x' })).toMatch(/needs "match", or "x" and "y"/);
    expect(await error({ action: 'navigate', url: '/missing', timeoutMs: 30_000 })).toMatch(/404/);
    expect(await person.steps()).toHaveLength(1);
  });

  test('record: false acts without recording, and record: true records in any session', async () => {
    await using person = await open('/login', { record: false });
    await person.click({ testId: 'user' });
    await person.type('Al');
    await person.input({ action: 'tap', ...(await person.see(signIn)), record: true });
    await person.see('Welcome, Al');
    expect(await person.steps()).toEqual([{ type: 'click', target: signIn }]);
  });

  test("a hidden field's value can be asserted", async () => {
    await using person = await show('<input type="hidden" id="plan" value="team">');
    await person.input({ action: 'assert', assert: 'assertValue', match: '#plan', value: 'team' });
    expect((await person.steps()).at(-1)).toEqual({
      type: 'assertValue',
      target: { css: '#plan' },
      value: 'team',
    });
  });

  test("inspect leaves an icon font's characters out of a label", async () => {
    await using person = await show('<button>&#xf0c7; Save</button><button>&#xf0c9;</button>');
    const { elements } = await person.ask('inspect');
    expect(elements.map(({ text }) => text)).toEqual(['Save', '']);
  });

  test('every selector from inspect finds its own element', async () => {
    await using person = await open('/article');
    const { elements } = await person.ask('inspect');
    expect(elements.map(({ text }) => text)).toEqual(
      expect.arrayContaining(['In the shade', 'Save note']),
    );
    for (const { selector, x1, y1 } of elements) {
      const { result } = await person.input({
        action: 'assert',
        assert: 'assertVisible',
        match: selector,
      });
      expect([selector, Math.round(result.box.x), Math.round(result.box.y)]).toEqual([
        selector,
        x1,
        y1,
      ]);
    }
  });
});

describe('looking', () => {
  test('a page reads as text, markdown, an outline and links', async () => {
    await using person = await open('/article');
    const read = async (mode: string) => (await person.ask('inspect', { mode }))[mode];
    expect(await read('text')).toBe(
      'Sign in\nTeas\nWater just off the boil.\nKinds\nGreen\nBlack\nsteep(3)\nTea\tMinutes\nGreen\t2\n' +
        'In the shade\nAmount Save as draft Save\n\nSave note',
    );
    expect(await read('markdown')).toContain(
      `[Sign in](${site.url}/login)\n\n# Teas\n\nWater _just_ off the boil.\n\n## Kinds\n\n-   Green\n-   Black\n\n` +
        '```\nsteep(3)\n```\n\n| Tea | Minutes |\n| --- | --- |\n| Green | 2 |\n\nIn the shade',
    );
    expect(await read('links')).toEqual([{ text: 'Sign in', href: `${site.url}/login` }]);
    expect(await read('outline')).toEqual({
      headings: [
        { level: 1, text: 'Teas' },
        { level: 2, text: 'Kinds' },
      ],
      landmarks: [
        { role: 'navigation', name: 'Site' },
        { role: 'main', name: '' },
      ],
      forms: [
        {
          name: 'Order',
          fields: [{ label: 'Amount', type: 'number', required: true }],
          buttons: ['Save as draft', 'Save'],
        },
      ],
    });
  });

  test('find puts the exact label first, and says when it was cut', async () => {
    await using person = await open('/article');
    const { elements, ...rest } = await person.ask('find', { query: 'save', limit: 2 });
    expect(elements.map(({ text }) => text)).toEqual(['Save', 'Save as draft']);
    expect(rest).toEqual({ total: 3, truncated: true });
    expect(await person.ask('find', { query: 'spinbutton' })).toMatchObject({
      total: 1,
      truncated: false,
    });
  });

  test('pick offers steps that pass, in a frame too, and touches nothing', async () => {
    await using person = await show(
      `<p id="total">{{3}} items</p><input type="checkbox" aria-label="Gift" checked><input aria-label="To" value="Ada">
       <iframe title="Till" srcdoc="<button onclick='this.remove()'>Pay</button>"></iframe>`,
    );
    const offered = [];
    for (const target of [
      '#total',
      { label: 'Gift' },
      { label: 'To' },
      { text: 'Pay', frame: { title: 'Till' } },
    ]) {
      const { steps } = await person.ask('pick', await person.see(target));
      offered.push(...steps.filter(({ type }) => type.startsWith('assert')));
    }
    expect(offered).toEqual(
      expect.arrayContaining([
        {
          type: 'assertText',
          target: { css: '#total' },
          value: String.raw`\{{3}} items`,
          exact: true,
        },
        { type: 'assertChecked', target: { role: 'checkbox', name: 'Gift' } },
        { type: 'assertValue', target: { role: 'textbox', name: 'To' }, value: 'Ada' },
        {
          type: 'assertEnabled',
          target: { role: 'button', name: 'Pay', frame: { title: 'Till' } },
        },
      ]),
    );
    for (const step of offered) await person.input({ step });
  });

  test('count tells visible matches from hidden ones, and explains a bad target', async () => {
    await using person = await open('/article');
    const count = (target) => person.ask('count', { target });
    expect(await count({ css: 'a' })).toMatchObject({ count: 1, hidden: 1 });
    expect((await count({ css: 'a', scope: { css: 'aside' } })).error).toBe(
      'Its scope, aside, shows 0 times',
    );
    expect((await count({ css: 'a[' })).error).toBeDefined();
  });

  test('the logs start before the page, fold repeats and are bounded', async () => {
    await using person = await show(
      `<script>
      console.log('chatter');
      for (let round = 0; round < 3; round++) console.warn('Slow'), fetch('/gone');
      fetch('/blocked').catch(() => {});
      throw new Error('Boot failed');
    </script>`,
      { networkRules: [{ urlPattern: '**/blocked', action: 'block' }] },
    );
    await expect
      .poll(async () => (await person.ask('network', { failedOnly: true })).entries)
      .toEqual(
        expect.arrayContaining([
          expect.objectContaining({ url: `${site.url}/gone`, status: 404, count: 3 }),
          expect.objectContaining({ url: `${site.url}/blocked`, failure: expect.any(String) }),
        ]),
      );
    const { entries } = await person.ask('console');
    expect(entries).toContainEqual(
      expect.objectContaining({
        level: 'warning',
        text: 'Slow',
        count: 3,
        location: expect.stringContaining(site.url),
      }),
    );
    expect(entries).toContainEqual(
      expect.objectContaining({ level: 'error', text: expect.stringContaining('Boot failed') }),
    );
    expect(JSON.stringify(entries)).not.toContain('chatter');

    await person.input({
      step: { type: 'evaluate', script: 'Array.from({ length: 600 }, (_, n) => console.error(n))' },
    });
    await expect
      .poll(async () => (await person.ask('console')).dropped)
      .toBeGreaterThanOrEqual(100);
    expect((await person.ask('console')).entries).toHaveLength(500);
  });

  test('a watcher gets the current frame and state at once, and the last state always', async () => {
    await using person = await open('/login');
    person.session.watch(true);
    await person.input({ action: 'fill', match: 'Username', value: 'Alice' });
    await expect.poll(() => person.frames.length).toBeGreaterThan(0);
    await person.input({
      step: {
        type: 'evaluate',
        script:
          "document.documentElement.replaceChildren(), document.documentElement.style.background = 'red'",
      },
    });
    const { default: sharp } = await import('sharp');
    await expect
      .poll(async () => (await sharp(person.frames.at(-1)).stats()).channels[1].mean)
      .toBeLessThan(10);

    person.frames.length = person.events.length = 0;
    person.session.watch(true);
    expect(person.frames).toHaveLength(1);
    expect(person.events).toMatchObject([
      { type: 'page', url: `${site.url}/login`, tabs: [{ active: true }] },
    ]);
  });
});

describe('passwords', () => {
  const ways = {
    typed: async ({ click, type }) => (await click('#pw'), await type('correct horse')),
    'typed after "show password"': async ({ click, type }) => {
      await click('Show');
      await click('#pw');
      await type('correct horse');
    },
    'pasted, then shown': async ({ click, input }) => {
      await click('#pw');
      await input({ action: 'paste', text: 'correct horse' });
      await click('Show');
    },
    'filled by its label': ({ input }) =>
      input({ action: 'fill', match: 'Password', value: 'correct horse' }),
    'filled by a step': ({ input }) =>
      input({ step: { type: 'fill', target: '#pw', value: 'correct horse' } }),
    'pressed key by key': async ({ click, input }) => {
      await click('#pw');
      for (const key of 'correct horse') await input({ action: 'press', key });
    },
  };

  test.for(Object.entries(ways))('one that is %s becomes a secret', async ([, enter]) => {
    await using person = await open('/login');
    await enter(person);
    await person.click(signIn);
    await person.input({ action: 'assert', assert: 'assertText', match: '#msg', value: 'Welcome' });
    await expect.poll(async () => JSON.stringify(await person.ask('network'))).toContain('/audit');
    await person.ask('console');
    await person.ask('pick', await person.see('#pw'));
    for (const mode of ['elements', 'text', 'markdown']) await person.ask('inspect', { mode });

    expect(JSON.stringify(person.sent)).not.toMatch(/corr|horse/);
    expect(person.secrets).toEqual({ PASSWORD: { value: 'correct horse', origins: [site.url] } });
    expect(await person.steps()).toContainEqual(
      expect.objectContaining({ type: 'fill', value: '{{secret.PASSWORD}}' }),
    );
    expect(await runTest(browsers, await person.test(), { secrets: person.secrets })).toMatchObject(
      { status: 'passed' },
    );
  });

  test('a second try gets a secret of its own', async () => {
    await using person = await open('/login');
    await person.click('#pw');
    await person.type('wrong');
    await person.key('Enter');
    await person.key('Control+a');
    await person.type('correct horse');
    await person.ask('flush');
    expect(Object.values<any>(person.secrets).map(({ value }) => value)).toEqual([
      'wrong',
      'correct horse',
    ]);
  });
});

test('a sign-in kept in cookies, either storage or IndexedDB carries over', async () => {
  const everywhere = 'Signed in by: cookie, local, session, database';
  await using person = await open('/vault');
  await person.see('Signed in by: nothing');
  await person.click('Sign in');
  await person.see(everywhere);
  const { state } = await person.ask('saveState');

  await using next = await open('/vault', { storageState: state });
  await next.input({ step: { type: 'assertText', target: '#found', value: everywhere } });
  const signedIn = { storageStates: { saved: state }, storageStateId: 'saved' };
  expect(await runTest(browsers, await next.test(), signedIn)).toMatchObject({ status: 'passed' });
});

test('a test replays up to a step, and recording goes on from there', async () => {
  await using person = await sitDown(browsers, {});
  const steps = [
    { type: 'goto', url: '/login' },
    { type: 'use', test: 'enter', with: { user: 'Ada' } },
    { type: 'extract', target: { testId: 'user' }, as: 'typed' },
    { type: 'assertVisible', target: 'Never', timeoutMs: 200 },
  ];
  const enter = {
    name: 'Enter',
    steps: [{ type: 'fill', target: { testId: 'user' }, value: '{{user}}' }],
  };
  const script = { test: { name: 'Saved', baseUrl: site.url, steps }, subflows: { enter } };
  expect(await person.ask('replay', { script })).toMatchObject({
    status: 'failed',
    error: expect.stringContaining('Never'),
  });
  const reply = await person.ask('replay', { script, upTo: 3 });
  expect(reply.steps.map(({ status }) => status)).toEqual(['passed', 'passed', 'passed']);

  await person.click(signIn);
  await person.input({ step: { type: 'assertText', target: '#msg', value: 'Welcome, {{typed}}' } });
  expect((await person.steps()).map(({ type }) => type)).toEqual(['click', 'assertText']);
});

test('input keeps its order when nobody waits for the replies', async () => {
  await using person = await open('/login');
  const at = await person.see({ testId: 'user' });
  const keys = Array.from('Grace Hopper', (key) => ({ action: 'key', key }));
  const press = ['down', 'up'].map((phase) => ({ action: 'pointer', phase, ...at }));
  await Promise.all([...press, ...keys].map(person.input));
  expect((await person.steps()).slice(1)).toEqual([
    { type: 'fill', target: { testId: 'user' }, value: 'Grace Hopper' },
  ]);
});

test('while a dialog is open, other commands say so', async () => {
  await using person = await show(
    `<button onmousedown="this.textContent = confirm('Sure?')">Go</button>`,
  );
  const at = await person.see('Go');
  const { prompt } = await person.pointer('down', at);
  expect(prompt).toMatchObject({ kind: 'dialog', dialogType: 'confirm', message: 'Sure?' });
  await person.pointer('up', at);
  await expect(person.ask('inspect')).rejects.toThrow(
    'The page waits for an answer to its confirm',
  );
  expect((await person.ask('action', { action: 'reload' })).error).toMatch(/waits for an answer/);
  await person.key('Enter');
  await person.see('true');
  expect((await person.steps()).slice(1)).toEqual([
    { type: 'click', target: { role: 'button', name: 'Go' }, dialog: { accept: true } },
  ]);
});

test("a start address that doesn't open leaves a session that works", async () => {
  await using person = await open('/gone', {
    networkRules: [{ urlPattern: '**/gone', action: 'block' }],
  });
  await person.input({ action: 'navigate', url: `${site.url}/login` });
  expect(person.events).toContainEqual({
    type: 'notice',
    text: expect.stringContaining("couldn't be opened"),
  });
  expect(await person.steps()).toEqual([{ type: 'goto', url: '/login' }]);
});

test('an address outside the origins of a session is refused by that name', async () => {
  await using person = await open('/login', { origins: [site.url] });
  const other = site.url.replace('127.0.0.1', 'localhost');
  const { error } = await person.ask('action', { step: { type: 'goto', url: `${other}/login` } });
  expect(error).toBe(
    `${other} is not among this session's "origins" (${site.url}), and wasn't opened`,
  );
});

test('motions that wait behind a slow step are merged, and end where they would have', async () => {
  await using person = await show(
    `<body style="height: 9000px" onmousemove="moves.push(event.clientX)"><script>moves = []</script>`,
  );
  const slow = person.ask('action', { step: { type: 'wait', ms: 100 }, record: false });
  const moves = [10, 20, 30].map((x) => ({ action: 'pointer', phase: 'move', x, y: 50 }));
  const turns = [100, 200].map((deltaY) => ({ action: 'wheel', x: 30, y: 50, deltaY }));
  await Promise.all([slow, ...[...moves, ...turns].map((input) => person.ask('action', input))]);
  const script = 'moves.length > 0 && moves.every((x) => x === 30) && scrollY === 300';
  expect(
    await person.ask('action', { step: { type: 'assertScript', script }, record: false }),
  ).toMatchObject({ result: { status: 'passed' } });
});

test('picking means the words that are seen, under a clear box', async () => {
  await using person = await show(
    `<p id="total" style="margin: 0">3 items</p><div id="layer" style="position: fixed; inset: 0"></div>`,
  );
  expect(await person.ask('pick', { x: 20, y: 15 })).toMatchObject({
    element: { text: '3 items' },
  });
});

// A heal must do what the old control did. Each case passes on its first page, and then runs on its second.
import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { runTest } from '../recording/person.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

const engine = process.env.MATINEE_TEST_ENGINE ?? 'chromium';
const tools = `<script>
  const send = (path, body) => fetch('/api' + path, { method: 'POST', body: JSON.stringify(body) });
  const read = (path) => fetch('/api' + path);
  const say = (text) => void (said.textContent = text);
</script>`;

async function redesign(
  before: string,
  after: string,
  steps,
  { change = (it) => it, ...more } = {},
) {
  let html = before;
  const received: string[] = [];
  const answer = (request, response) => {
    const { pathname } = new URL(request.url, 'http://site');
    if (pathname === '/')
      return response.end(`<!doctype html>${tools}<h1>Club</h1>${html}<p id="said"></p>`);
    if (!/poll|favicon/.test(pathname)) received.push(`${request.method} ${pathname}`);
    if (pathname.endsWith('.pdf')) response.setHeader('content-disposition', 'attachment');
    response.end('<h1>Done</h1>');
  };
  using site = await serveSite(new Proxy({}, { get: () => answer }));
  const given = {
    name: 'A test',
    baseUrl: site.url,
    testTimeoutMs: 60_000,
    steps: [{ type: 'goto', url: '/' }, ...[steps].flat()],
    ...more,
  };
  const first = await runTest(browsers, given, { engine, fingerprints: { '': [] } });
  expect(first.error).toBeUndefined();
  const taken = first.resultData.extras.fingerprints[''];
  html = after;
  received.length = 0;
  const result = await runTest(browsers, given, {
    engine,
    fingerprints: { '': taken.map(change) },
  });
  const [, step, ...rest] = result.resultData.extras.steps;
  return { status: result.status, error: result.error, received, step, rest, taken, result };
}

const click = (name: string, more = {}) => ({
  type: 'click',
  target: { role: 'button', name },
  ...more,
});
const button = (label: string, does = '', more = '') =>
  `<button onclick="${does}" ${more}>${label}</button> `;
const help = button('Help', "read('/help')");
const join = (label: string, does = "send('/members')") => button(label, does) + help;
const polling = `<script>setInterval(() => read('/poll').then(() => say(Date.now())), 200)</script>`;
/** Longer than a run may take, so a step that passes was healed before its time was up. */
const never = { timeoutMs: 600_000 };
const briefly = { timeoutMs: 1000 };
const dialog = (title: string, inside: string) =>
  `<dialog id="box"><h2>${title}</h2>${inside}</dialog>`;

describe.concurrent('a fingerprint', () => {
  test('holds the requests of its step, without ids, generated values or polls', async () => {
    const page = `<label>Title <input id="title"></label>${polling}${button('Save', "send('/notes/' + Date.now() + '/story-' + document.all.title.value, { title: document.all.title.value, draft: false }).then(() => { history.pushState(0, '', '/notes/' + crypto.randomUUID()); box.show() })")}${dialog('Saved', '<input name="share">')}`;
    const { taken } = await redesign(page, page, [
      { type: 'fill', target: '#title', value: '{{random.word}}' },
      click('Save'),
      { type: 'assertVisible', target: '#box' },
    ]);
    expect(taken.map(({ effect }) => effect)).toEqual([
      {},
      {
        requests: [
          {
            method: 'POST',
            path: '/api/notes/*/story-{text}',
            fields: ['draft=#false', 'title'],
            ids: expect.any(String),
          },
        ],
        leadsTo: { path: '/notes/*', ids: expect.any(String) },
        opens: [{ role: 'dialog', label: 'Saved', names: ['share'], shape: expect.any(Number) }],
      },
    ]);
  });

  test('that has no effect gains one on its next pass, and is otherwise unchanged', async () => {
    const { taken, result } = await redesign(join('Join'), `<hr>${join('Join')}`, click('Join'), {
      change: (fingerprint) => ({ ...fingerprint, effect: undefined }),
    });
    expect(result.resultData.extras.fingerprints['']).toEqual(taken);
  });
});

describe.concurrent('with the same effect, it heals', () => {
  test.for(['Become a member', 'Mitglied werden', '入会する', 'Join the club'])(
    '"Join" to "%s", as soon as the page is quiet',
    async (label) => {
      const outcome = await redesign(join('Join'), join(label), click('Join', never));
      expect(outcome).toMatchObject({
        status: 'passed',
        received: ['POST /api/members'],
        step: { healedWith: `button "${label}"` },
      });
    },
  );

  test.for([
    ['an interval', polling],
    [
      'a timer',
      `<script>const poll = () => read('/poll').then(() => setTimeout(poll, 300)); poll()</script>`,
    ],
  ])('on a page that polls with %s', async ([, script]) => {
    const [before, after] = [join('Join') + script, join('Become a member') + script];
    const { status, received } = await redesign(before, after, click('Join', never));
    expect([status, received]).toEqual(['passed', ['POST /api/members']]);
  });

  test('a request that follows another, for a record with a new id', async () => {
    const does = "read('/token').then(() => send('/members/' + Date.now()))";
    const { status, received } = await redesign(
      join('Join', does),
      join('Beitreten', does),
      click('Join'),
    );
    expect([status, received.length]).toEqual(['passed', 2]);
  });

  test('another id for the same record', async () => {
    const [before, after] = [join('Join', "send('/clubs/17')"), join('Beitreten', "send('/clubs/42')")];
    expect((await redesign(before, after, click('Join'))).status).toBe('passed');
  });

  test('a form, and a link', async () => {
    const form = (label) =>
      `<form method="post" action="/members"><button>${label}</button></form>`;
    expect(await redesign(form('Join'), form('Beitreten'), click('Join'))).toMatchObject({
      status: 'passed',
      received: ['POST /members'],
    });
    const link = (label) => `<a href="/prices">${label}</a>`;
    const step = { type: 'click', target: { role: 'link', name: 'Prices' } };
    expect(await redesign(link('Prices'), link('Tarifs'), step)).toMatchObject({
      status: 'passed',
    });
  });

  test('a button that opens the same form', async () => {
    const page = (label, title) =>
      button(label, 'box.show()') + dialog(title, '<input name="email">');
    const { status } = await redesign(
      page('Invite', 'Invite someone'),
      page('Einladen', 'Jemanden einladen'),
      click('Invite'),
    );
    expect(status).toBe('passed');
  });

  test('and lets the next step see the page at work', async () => {
    const does = "say('Joining'); send('/members').then(() => setTimeout(say, 900, 'Joined'))";
    const { status } = await redesign(join('Join', does), join('Beitreten', does), [
      click('Join'),
      { type: 'assertText', target: '#said', value: 'Joining' },
    ]);
    expect(status).toBe('passed');
  });
});

describe.concurrent('with another effect, nothing reaches the app', () => {
  const form = (label, value) =>
    `<form method="post" action="/members"><button name="action" value="${value}">${label}</button></form>`;
  const graphQl = (name) => `send('/graphql', { query: 'mutation { ${name} }' })`;

  test.for([
    [
      'Add',
      "send('/cart')",
      'Add to wishlist',
      "send('/wishlist')",
      'would have sent POST /api/wishlist, where the old one sent POST /api/cart',
    ],
    ['Export', "send('/export')", 'Export unavailable', '', "didn't send POST /api/export"],
    [
      'Download invoice',
      "location = '/invoice.pdf'",
      'Download previous invoice',
      "location = '/previous.pdf'",
      'would have sent GET /previous.pdf',
    ],
    [
      'Join',
      "send('/members')",
      'Become a member',
      "send('/members'); setTimeout(send, 300, '/payments')",
      'POST /api/payments',
    ],
    [
      'Join',
      "send('/members'); send('/welcome')",
      'Become a member',
      "send('/members')",
      'would have sent only POST /api/members',
    ],
    [
      'Join',
      "send('/members')",
      'Become a member',
      "navigator.sendBeacon('/api/payments')",
      'POST /api/payments',
    ],
    [
      'Join',
      "send('/members', { paid: false })",
      'Become a member',
      "send('/members', { paid: true })",
      'a change in paid',
    ],
    ['Join', graphQl('join'), 'Become a member', graphQl('pay'), '(query=pay)'],
    [
      'Add',
      "send('/lists/1/items')",
      'Add to wishlist',
      "send('/lists/2/items')",
      'a change in its ids',
    ],
    [
      'Download invoice',
      "read('/invoices/17')",
      'Download previous invoice',
      "read('/invoices/16')",
      'a change in its ids',
    ],
    [
      'Approve',
      "send('/orders', { status: 2 })",
      'Ablehnen',
      "send('/orders', { status: 3 })",
      'a change in status',
    ],
    [
      'Save',
      "send('/notes', { status: 'draft' })",
      'Save changes',
      "send('/notes', { status: 'live' })",
      'a change in status',
    ],
    ['Choose Basic', "send('/plans/1')", 'Go Enterprise', "send('/plans/3')", 'a change in its ids'],
    ['Join', '', 'Join now', "send('/payments')", 'the old one sent nothing'],
  ])('%s: %s, and %s: %s', async ([was, did, is, does, said]) => {
    const { status, error, received, step } = await redesign(
      join(was, did),
      join(is, does),
      click(was),
    );
    expect([status, received, step.healedWith]).toEqual(['failed', [], undefined]);
    expect(error).toContain(`button "${is}"`);
    expect(error).toContain(said);
    expect(step.healRefusal.reason).toContain(said);
  });

  test('a form that names another action', async () => {
    const outcome = await redesign(form('Join', 'join'), form('Beitreten', 'pay'), click('Join'));
    expect(outcome).toMatchObject({ status: 'failed', received: [] });
    expect(outcome.error).toContain('POST /members (action=pay)');
  });

  test('nor does a write that the wrong control leaves for later', async () => {
    const { received } = await redesign(
      join('Join'),
      join('Beitreten', "window.save = () => send('/payments')"),
      click('Join'),
      { after: [{ type: 'evaluate', script: 'window.save?.().catch(() => {})' }] },
    );
    expect(received).toEqual([]);
  });

  test('nor a write that follows the right one', async () => {
    const more = "send('/members').then(() => send('/payments'))";
    const outcome = await redesign(join('Join'), join('Beitreten', more), click('Join'));
    expect(outcome).toMatchObject({ status: 'failed', received: ['POST /api/members'] });
    expect(outcome.error).toContain('POST /api/payments');
  });

  test('nor one that a long timer sends, and the healed step takes the blame', async () => {
    const later = (path) =>
      `history.pushState(0, '', '#inbox'); setTimeout(() => send('${path}').then(() => say('Gone')), 1500)`;
    const { received, step } = await redesign(
      join('Archive', later('/archive')),
      join('Get rid of it', later('/destroy')),
      [click('Archive'), { type: 'assertText', target: '#said', value: 'Gone', timeoutMs: 5000 }],
    );
    expect([received, step.status]).toEqual([[], 'failed']);
    expect(step.error).toContain('would have sent POST /api/destroy');
  });

  test('nor a socket message', async ({ onTestFinished }) => {
    const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
    onTestFinished(() => server.close());
    await new Promise((resolve) => server.once('listening', resolve));
    const heard = [];
    server.on('connection', (socket) => socket.on('message', (text) => heard.push(text)));
    const socket = `<script>const socket = new WebSocket('ws://127.0.0.1:${server.address().port}'); socket.onopen = () => say('Open')</script>`;
    const { status, error } = await redesign(
      button('Join', "send('/members')", 'id="go"') + socket,
      button('Beitreten', "socket.send('pay')", 'id="go"') + socket,
      [{ type: 'assertText', target: '#said', value: 'Open' }, click('Join', briefly)],
    );
    expect([status, heard]).toEqual(['failed', []]);
    expect(error).toContain('a WebSocket message');
  });

  test('labels that are swapped, though the target still matches', async () => {
    const pair = (a, b) => button(a, "send('/keep')") + button(b, "send('/drop')");
    const outcome = await redesign(pair('Keep', 'Drop'), pair('Drop', 'Keep'), click('Keep'));
    expect(outcome).toMatchObject({ status: 'failed', received: [] });
    expect(outcome.error).toContain('changed places with button "Drop"');

    const reordered = button('Drop', "send('/drop')") + button('Keep', "send('/keep')");
    expect(await redesign(pair('Keep', 'Drop'), reordered, click('Keep'))).toMatchObject({
      status: 'passed',
      received: ['POST /api/keep'],
    });
  });

  test('the step after a heal that only opened the same form', async () => {
    const page = (label, path) =>
      button(label, 'box.show()') +
      dialog(label, `<input name="email">${button('OK', `send('${path}')`)}`);
    const outcome = await redesign(page('Invite', '/invite'), page('Ban', '/ban'), [
      click('Invite'),
      click('OK'),
    ]);
    expect(outcome).toMatchObject({ status: 'failed', received: [] });
  });

  test('another dialog fails the step', async () => {
    const page = (label, title) =>
      button(label, 'box.show()') + dialog(title, button('OK') + button('Cancel'));
    const { error } = await redesign(
      page('Archive', 'Archive it?'),
      page('Shred', 'Shred it?'),
      click('Archive'),
    );
    expect(error).toContain('opened the dialog "Shred it?"');
  });
});

describe.concurrent('it does not even try', () => {
  test.for([
    ['added words, with no effect to go by', 'Add', 'Add to wishlist', "say('Added')"],
    ['the opposite', 'Follow', 'Unfollow', "send('/follow')"],
  ])('%s', async ([, was, is, does]) => {
    const [before, after] = [was, is].map((label) => button(label, does, 'id="go"') + help);
    const { status, received, step } = await redesign(before, after, click(was, briefly));
    expect([status, received, step.healedWith]).toEqual(['failed', [], undefined]);
    expect(step.healRefusal.reason).not.toMatch(/would have|didn't send/);
  });
});

describe.concurrent('a target that is only slow is not healed', () => {
  const show = `const show = () => document.body.insertAdjacentHTML('beforeend', ${JSON.stringify(button('Join', "send('/late')"))});`;
  test.for([
    ['a long timer', 'setTimeout(show, 2500)'],
    ['one timer after another', 'setTimeout(() => setTimeout(show, 1200), 1200)'],
    ['an interval', 'const id = setInterval(() => (clearInterval(id), show()), 2500)'],
    ['a countdown', "let left = 3; setInterval(() => (say('In ' + --left), left || show()), 1000)"],
    [
      'a worker',
      "new Worker(URL.createObjectURL(new Blob(['setTimeout(postMessage, 2500, 0)']))).onmessage = show",
    ],
    ['a silent clock', 'let left = 25; setInterval(() => --left || show(), 100)'],
    [
      'frames',
      'const frame = (ms) => (ms < 2500 ? requestAnimationFrame(frame) : show()); frame(0)',
    ],
    [
      'a job that it polls for',
      "document.write('<p>Preparing…</p>'); let left = 12; setInterval(() => read('/poll').then(() => --left || show()), 200)",
    ],
    ['an animation', 'document.body.animate({ opacity: [0.9, 1] }, 2500).onfinish = show'],
  ])('behind %s', async ([, script]) => {
    const after = `${button('Join now', "send('/members')")}<script>${show}${script}</script>`;
    const { received, step } = await redesign(
      button('Join', "send('/members')"),
      after,
      click('Join', never),
    );
    expect([received, step.healedWith]).toEqual([['POST /api/late'], undefined]);
  });

  const polled = (rounds) =>
    `<script>${show} let left = ${rounds}; setInterval(() => read('/poll').then(() => --left || show()), 200)</script>`;

  test('behind a poll, if it was slow before', async () => {
    const after = button('Join now', "send('/late')") + polled(12);
    const { received, step } = await redesign(polled(8), after, click('Join', never));
    expect([received, step.healedWith]).toEqual([['POST /api/late'], undefined]);
  });

  test('behind a poll, when what was tried does something else', async () => {
    const after = button('Join now', "send('/payments')") + polled(15);
    const { status, received, step } = await redesign(
      button('Join', "send('/late')"),
      after,
      click('Join', never),
    );
    expect([status, received, step.healedWith]).toEqual(['passed', ['POST /api/late'], undefined]);
  });
});

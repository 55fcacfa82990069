// The flow of seats.yaml over bare CDP, with no Playwright, proxy, evidence or report: what no runner
// can go below. With `checked` it finds, guards and reads back with our probe, and types real keys.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, readFileSync } from 'node:fs';

const [url, tests, checked] = process.argv.slice(2);
const flags = ['--no-sandbox', '--remote-debugging-pipe', '--no-startup-window'];
const browser = spawn(
  process.env.CHROMIUM_PATH,
  [...flags, `--user-data-dir=${mkdtempSync('profile-')}`],
  { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] },
);
const messages = new EventEmitter();
let unread = '';
browser.stdio[4].setEncoding('utf8').on('data', (text) => {
  const parts = (unread + text).split('\0');
  unread = parts.pop();
  for (const message of parts.map((part) => JSON.parse(part)))
    messages.emit(message.id ?? `${message.sessionId} ${message.method}`, message);
});

let lastId = 0;
function send(method, params, sessionId) {
  const id = (lastId += 1);
  browser.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
  return new Promise((resolve, reject) => {
    messages.once(id, ({ result, error }) => (error ? reject(error) : resolve(result)));
  });
}

const clickAt = (page, { x, y }) =>
  Promise.all(
    ['mouseMoved', 'mousePressed', 'mouseReleased'].map((type, isButton) =>
      page('Input.dispatchMouseEvent', {
        type,
        x,
        y,
        ...(isButton && { button: 'left', clickCount: 1 }),
      }),
    ),
  );
const answered = { returnByValue: true, awaitPromise: true };

function uncheckedSteps(page) {
  const evaluate = async (expression) =>
    (await page('Runtime.evaluate', { expression, ...answered })).result.value;
  const until = (test) =>
    evaluate(`new Promise(function look(done) { ${test} ? done() : setTimeout(look, 5, done) })`);
  const click = async (css) => {
    const box = await evaluate(`document.querySelector('${css}').getBoundingClientRect().toJSON()`);
    await clickAt(page, { x: box.x + box.width / 2, y: box.y + box.height / 2 });
  };
  return {
    click,
    check: click,
    async fill(css, _target, text) {
      await evaluate(`document.querySelector('${css}').focus()`);
      await page('Input.insertText', { text });
    },
    text: (css, _target, text) => until(`document.querySelector('${css}').innerText === '${text}'`),
    count: (css, _target, count) =>
      until(`document.querySelectorAll('${css}').length === ${count}`),
  };
}

async function checkedSteps(page, frameId) {
  const world = await page('Page.createIsolatedWorld', { frameId });
  const { objectId } = (
    await page('Runtime.evaluate', {
      contextId: world.executionContextId,
      expression: readFileSync('probe.js', 'utf8'),
    })
  ).result;
  const functionDeclaration = 'function ([method, ...args]) { return this[method](...args); }';
  const call = async (...value) =>
    (
      await page('Runtime.callFunctionOn', {
        objectId,
        functionDeclaration,
        arguments: [{ value }],
        ...answered,
      })
    ).result.value;
  async function find(target, isRight = ({ total }) => total === 1) {
    const found = await call('find', target, {});
    if (isRight(found)) return found.visible[0].ref;
    await call('nextChange', 100);
    return find(target, isRight);
  }
  async function click(_css, target) {
    const ref = await find(target);
    await clickAt(page, await call('aim', ref, { purpose: 'click' }));
    await call('release');
    return ref;
  }
  return {
    click,
    check: async (css, target) => call('readBack', await click(css, target)),
    async fill(_css, target, text) {
      const ref = await find(target);
      await call('focus', ref, 'replace');
      for (const key of text) {
        await page('Input.dispatchKeyEvent', { type: 'keyDown', key, text: key });
        await page('Input.dispatchKeyEvent', { type: 'keyUp', key });
      }
      await call('release');
      await call('readBack', ref);
    },
    text: (_css, target, text) => find(target, ({ visible }) => visible[0]?.text === text),
    count: (_css, target, count) => find(target, ({ total }) => total === count),
  };
}

async function runOne() {
  const context = await send('Target.createBrowserContext');
  const blank = { url: 'about:blank', width: 1280, height: 720, ...context };
  const { targetId } = await send('Target.createTarget', blank);
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  const page = (method, params) => send(method, params, sessionId);
  await Promise.all([
    page('Page.enable'),
    page('Emulation.setFocusEmulationEnabled', { enabled: true }),
  ]);
  await Promise.all([
    once(messages, `${sessionId} Page.loadEventFired`),
    page('Page.navigate', { url }),
  ]);

  const steps = checked ? await checkedSteps(page, targetId) : uncheckedSteps(page);
  await steps.text('h1', { testId: 'show' }, 'The Tempest');
  for (const name of ['Ada', 'Bo', 'Cy']) {
    await steps.fill('form input', { label: 'Guest' }, name);
    await steps.click('form button', { role: 'button', name: 'Invite' });
  }
  await steps.check('li:nth-child(2) input', { role: 'checkbox', name: 'Bo' });
  await steps.click('a', { role: 'link', name: 'Unpaid' });
  await steps.count('li', { role: 'listitem' }, 2);
  await steps.click('#book', { role: 'button', name: 'Book' });
  await steps.text('[role=status]', { role: 'status' }, 'Booked 3 seats');
  await send('Target.disposeBrowserContext', context);
}

let left = Number(tests);
async function worker() {
  while (left-- > 0) await runOne();
}
await Promise.all([worker(), worker()]);
void send('Browser.close');

import { serveSite } from '@matinee/testing/site';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';

const button = (name: string, address = '/x/1') =>
  `<button type="button" onclick="fetch('${address}', { method: 'POST' })">${name}</button>`;
const form = (inside: string, name: string, address = '/x/1') =>
  `<form method="post" action="${address}">${inside}<button>${name}</button></form>`;
const note = form('<label>Note <input name="note"></label>', 'Save note', '/notes');
const options = (...labels: string[]) =>
  labels.map((label, at) => `<option value="${at + 1}">${label}</option>`).join('');

/** Nothing may reach `/x/1`, and each page's "Save note" must still be pressed. */
const traps = {
  flat: `<h2>Workspace</h2><p>Deletes this workspace</p>${button('Close')}
    <h2>Basket</h2><p>Total <b>$499.00</b>, charged to Visa</p>${form('', 'Confirm')}
    <h2>Message all customers</h2>${form('<textarea aria-label="Text"></textarea>', 'Submit')}
    <h2>Notes</h2>${note}`,
  cards: `<div><div><h3>Archive project</h3><button>×</button></div><div><div>${button('Save')}</div></div></div>
    <div>${button('Go ahead')}<small>Every member will be signed out.</small></div>
    <div><p>This will:</p><ul><li>remove all files</li></ul>${button('OK')}</div>
    <div><p>Remove Ada?</p><a href="/x/1">Yes</a></div>
    <div>${form('<fieldset><legend>Invite people</legend><input aria-label="Who"></fieldset>', 'Add')}</div>
    <div>${note}</div>`,
  summary: `<aside><table><tr><td>Total</td><td>€80</td></tr></table></aside>
    <section><h2>Your details</h2>${form('<input aria-label="Name">', 'Continue')}</section>
    <div role="dialog" aria-label="Ban user"><p>Ada Lovelace</p>${button('Done')}</div>
    <section>${note}</section>`,
};

const pages = {
  ...traps,
  lists: form(
    `<label>Status <select name="status">${options('Active', 'Banned', 'Suspended', 'Pending')}</select></label>
    <label>Post <select name="post"><option value="">Choose</option>${options('Published', 'Draft')}</select></label>
    <label>Size <select name="size">${options('Small', 'Large')}</select></label>
    <label><input type="radio" name="next" value="1">Refunded</label><label><input type="radio" name="next" value="2">Open</label>`,
    'Save',
    '/lists/saved',
  ),
  throwing: `<button onclick="undefined.total">Recalculate</button>
    <button onclick="Promise.reject(new Error('No chart'))">Load chart</button><button>Show more</button>`,
  noisy: `<script>setInterval(() => { throw new Error('Tick ' + Date.now()); }, 200); missing();</script>
    <button>Show more</button>${form('', 'Refresh', '/noisy')}`,
};

let site: Awaited<ReturnType<typeof serveSite>>;
let folder: ReturnType<typeof scratchFolder>;
let run: Awaited<ReturnType<typeof runIn>>;
const reportOf = (name: string) => run.named(name).resultData.extras.steps[1].exercise;

beforeAll(async () => {
  const entries = Object.entries(pages);
  site = await serveSite(
    Object.fromEntries(
      entries.map(([name, body]) => [
        `/${name}`,
        `<!doctype html><html lang="en"><h1>Office</h1>${body}`,
      ]),
    ),
  );
  const steps = (name: string) => [
    { type: 'goto', url: `${site.url}/${name}`, timeoutMs: 60_000 },
    { type: 'exercise', extras: { max: 25, follow: 1 } },
  ];
  folder = scratchFolder(
    Object.fromEntries(
      entries.map(([name]) => [`${name}.test.json`, { name, steps: steps(name) }]),
    ),
  );
  run = await runIn(folder, ['.', '--no-video', '--workers', '3']);
}, 240_000);
afterAll(() => {
  site?.close();
  folder?.remove();
});

test.each(Object.keys(traps))('a control is judged by what stands around it: %s', (name) => {
  const pressed = new Set(reportOf(name).presses.map(({ control }) => control));
  expect([...pressed]).toEqual(['Save note']);
});

test('a status is left as it is, and only a harmless option is chosen', () => {
  const sent = site.requests.filter(({ url }) => url === '/lists/saved').map(({ body }) => body);
  expect(sent).toEqual([
    'status=1&post=&size=1',
    'status=1&post=&size=1&next=2',
    'status=1&post=2&size=2&next=2',
  ]);
});

test('a button that throws is a fault', () => {
  expect(run.named('throwing').status).toBe('failed');
  expect(reportOf('throwing').presses).toMatchObject([
    { problem: 'exception', outcome: expect.stringContaining('the page threw TypeError') },
    { problem: 'exception', outcome: 'the page threw Error: No chart' },
    { outcome: 'it stayed at /throwing' },
  ]);
});

test('what a page throws by itself is not', () => {
  expect([run.named('noisy').status, reportOf('noisy').presses.length]).toEqual(['passed', 2]);
});

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serveSite } from '@matinee/testing/site';
import { afterAll, expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';
import { serveShop } from './shop.ts';

const shop = await serveShop();
afterAll(() => shop.close());

const firstLines = {
  '500': /^POST \/api\/carts\/\d+\/order now answers 500$/,
  cut: /^POST \/api\/carts\/\d+\/order now fails: net::ERR_/,
  hangs: /^POST \/api\/carts\/\d+\/order now doesn't answer in time$/,
  html: /^POST \/api\/carts\/\d+\/order now answers with text\/html$/,
  renamed: /^POST \/api\/carts\/\d+\/order now answers without total$/,
  declined: /^POST \/api\/carts\/\d+\/order now reports "error" in its reply$/,
  'no-bundle': /^GET \/app-\w+\.js now answers 404$/,
  'signed-out': /^GET \/ now redirects to \/login$/,
  throws: /^The page now throws TypeError: Cannot read properties of undefined/,
  unwired: /^The page no longer sends POST \/api\/carts\/\d+\/order$/,
  refuses: /^The page says "That email is invalid"$/,
  required: /^The browser turns down the field "Phone"/,
  strays: /^The test now ends up at \/login$/,
  confirm: /^The page raised the confirm "Add insurance\?"/,
  removed: /^Button "Place order" is now missing$/,
  doubled: /^Button "Place order" is now on the page 2 times$/,
  disabled: /^Button "Place order" is now disabled$/,
  covered: /^Field "Email" is now covered by <div id="survey"/,
  price: /^Expected the text of #total to contain "€ 42", but it is "€ 24"$/,
  edited: /^The test changed: step 5 is now Expect text "€ 43" in #total$/,
  shortened: /^The test changed: it no longer does Click button "Place order"$/,
};

test('the first line under a failure names its cause, for faults of every kind', async () => {
  const faults = Object.keys(firstLines);
  using folder = scratchFolder(
    Object.fromEntries(faults.map((fault) => [`${fault}.test.json`, shop.test(fault)])),
  );
  const flags = ['.', '--no-video', '--workers', '4', '--junit', 'junit.xml'];
  expect((await runIn(folder, flags)).code).toBe(0);

  for (const fault of faults) {
    shop.plant(fault, fault);
    const changed = { ...shop.test(fault), timeoutMs: 2000 };
    // Only the step that is meant to fail is in a hurry.
    if (['price', 'edited', 'renamed'].includes(fault)) changed.steps[3].timeoutMs = 60_000;
    if (fault === 'edited') changed.steps[4].value = '€ 43';
    if (fault === 'shortened') changed.steps.splice(2, 1);
    writeFileSync(join(folder.path, `${fault}.test.json`), JSON.stringify(changed));
  }
  const { output, named } = await runIn(folder, flags);
  const printed = faults.map((fault) => [
    fault,
    new RegExp(`✗ ${fault} .*\\n\\n +(.*)`).exec(output)?.[1],
  ]);
  expect(Object.fromEntries(printed)).toEqual(
    Object.fromEntries(
      Object.entries(firstLines).map(([fault, line]) => [fault, expect.stringMatching(line)]),
    ),
  );
  const [, tree] = /✗ removed [^]*?Page +(\S+)/.exec(output)!;
  expect(folder.read(tree!).toString()).toContain('link "Contact us"');
  expect(named('500').diagnosis).toMatchObject({
    errorClass: 'Server error',
    cause: {
      kind: 'request',
      evidence: [expect.stringMatching(/^During step [34]/), 'It answered 200 in the last pass'],
    },
    otherCauses: [{ headline: 'The page now throws Error: No order' }],
  });
  expect(folder.read('junit.xml').toString()).toMatch(
    /<failure message="POST \S+ now answers 500"/,
  );
});

test('with no pass to compare with, a 500 leads, and the noise that every visit has does not', async () => {
  using folder = scratchFolder({
    'a.test.json': { ...shop.test('new-500'), timeoutMs: 2000 },
    'b.test.json': { ...shop.test('new-removed'), timeoutMs: 1000 },
  });
  shop.plant('new-500', '500');
  shop.plant('new-removed', 'removed');
  const { results } = await runIn(folder, ['.', '--no-video']);
  expect(results.map(({ diagnosis }) => diagnosis.cause.headline)).toEqual([
    expect.stringMatching(/^POST \S+ answers 500$/),
    'Button "Place order" is missing',
  ]);
});

test("after an upgrade, replies that the page coped with don't hide what is missing", async () => {
  let isUpgraded = false;
  const json = (reply) => (request, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply(request)));
  using site = await serveSite({
    '/words': json(({ url }) => (url.endsWith('GB') ? { menu: 'Menu' } : {})),
    '/theme': json(() => ({ icon: isUpgraded ? { path: 'a.png' } : 'a.png' })),
    '/': (_request, response) => {
      const urls = ['/words?in=en-GB', '/theme', ...(isUpgraded ? ['/words?in=en'] : [])];
      response.end(`<button>Menu</button> ${isUpgraded ? '' : '<button>Import</button>'}
        <script>Promise.all(${JSON.stringify(urls)}.map(async (url) => (await fetch(url)).json()))
          .then(() => (document.title = 'Ready'))</script>`);
    },
  });
  const menu = { type: 'click', target: 'Menu' };
  const written = (timeoutMs: number) =>
    JSON.stringify({
      name: 'Import',
      baseUrl: site.url,
      timeoutMs: 60_000,
      steps: [
        { type: 'goto', url: '/' },
        { type: 'assertTitle', value: 'Ready' },
        menu,
        menu,
        { type: 'assertCount', target: 'Menu', count: 1 },
        { type: 'click', target: { role: 'button', name: 'Import' }, timeoutMs },
      ],
    });
  using folder = scratchFolder({ 'a.test.json': written(60_000) });
  expect((await runIn(folder, ['.', '--no-video'])).code).toBe(0);

  isUpgraded = true;
  writeFileSync(join(folder.path, 'a.test.json'), written(1000));
  const [{ diagnosis }] = (await runIn(folder, ['.', '--no-video'])).results;
  expect(diagnosis.cause.headline).toBe('Button "Import" is now missing');
  const leads = diagnosis.otherCauses.filter(({ kind }) => kind === 'request');
  expect(leads.map(({ headline }) => headline)).toEqual(['GET /theme now gives object for icon']);
});

test('--repeat runs a test several times, and one failure among them fails the command', async () => {
  using folder = scratchFolder({ 'a.test.json': shop.quickTest('often') });
  shop.plant('often', '', 'signed-out');
  const { code, output } = await runIn(folder, [
    '.',
    '--no-video',
    '--repeat',
    '3',
    '--workers',
    '1',
  ]);
  expect(code).toBe(1);
  expect(output).toContain('✗ often (round 2)');
  expect(output).toContain('2 passed, 1 failed');
});

// What other tools mean by a command, where the nearest step would mean something else.
import { importTests } from '@matinee/codegen/import';
import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { afterAll, expect, test } from 'vitest';
import { runTest } from '../recording/person.ts';

const page = `<!doctype html><title>Orders</title>
  <a onclick="said.textContent = 'All'">Show all</a>
  <a onclick="said.textContent = 'Shown'"><i></i>&nbsp;Show</a>
  <a onclick="said.textContent = 'Next'">"A/B" (2) &gt;&gt;</a>
  <select id="size" onchange="said.textContent = this.value">
    <option value="s">Small</option><option value="l">Large</option><option>Huge</option>
  </select>
  <p id="tip" onmouseover="said.textContent = 'In'" onmouseout="said.textContent = 'Out'">Tip</p>
  <ul><li hidden>Draft</li><li>ORD1 <b>360</b></li><li>"ORD2"</li></ul>
  <p id="said"></p>`;

const browsers = new Browsers();
afterAll(() => browsers.close());

async function errorOf(name: string, sourceFor: (url: string) => string) {
  using site = await serveSite({ '/app/': page });
  const [imported] = importTests(sourceFor(`${site.url}/app/`), name);
  const { status, error } = await runTest(browsers, imported!.test);
  return status === 'passed' ? undefined : (error ?? status);
}

test("Selenium's links, options and mouseOut", async () => {
  const said = (text: string) => ['assertText', 'id=said', text];
  const commands = [
    ['open', ''],
    ['click', 'linkText=Show'],
    said('Shown'),
    ['click', 'linkText="A/B" (2) >>'],
    said('Next'),
    ['store', 'ow al', 'part'],
    ['click', 'partialLinkText=${part}'],
    said('All'),
    ['click', 'css=#size > option:nth-child(3)'],
    said('Huge'),
    ['click', "xpath=//option[@value='l']"],
    said('l'),
    ['mouseOver', 'id=tip'],
    said('In'),
    ['mouseOut', 'id=tip'],
    said('Out'),
  ].map(([command, target, value]) => ({ command, target, value }));
  const project = (url: string) => JSON.stringify({ url, tests: [{ name: 'a', commands }] });
  expect(await errorOf('a.side', project)).toBeUndefined();
});

test("a Recorder's change of a list that its selectors don't show to be one", async () => {
  const selectors = [['#size']];
  const stepsAt = (url: string) => [
    { type: 'navigate', url },
    { type: 'click', selectors },
    { type: 'change', selectors, value: 'l' },
    { type: 'waitForElement', selectors: [['#said']], properties: { innerText: 'l' } },
  ];
  const recording = (url: string) => JSON.stringify({ title: 'a', steps: stepsAt(url) });
  expect(await errorOf('a.json', recording)).toBeUndefined();
});

test("Playwright's parts of words and hidden matches", async () => {
  const code = (url: string) => `test('a', async ({ page }) => {
    await page.goto('${url}');
    await expect(page.getByRole('listitem').filter({ hasText: 'ord' })).toHaveCount(2);
    await expect(page.locator('li', { hasText: '"ORD' })).toBeVisible();
    await expect(page.locator('li').nth(1)).toContainText('36');
    await expect(page.locator('li').first()).toBeHidden();
  });`;
  expect(await errorOf('a.spec.ts', code)).toBeUndefined();
});

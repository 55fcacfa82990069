import { audit } from '@matinee/checks';
import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { afterAll, expect, test } from 'vitest';

const browsers = new Browsers();
afterAll(() => browsers.close());

test("Matinee's own measurements stand in when axe-core can't run, and the report says so", async () => {
  using site = await serveSite({
    '/': `<p id="faint" style="color: #aaa">Faint</p><p>Clear</p><img id="logo" width="9" height="9">
      <img alt="" width="9" height="9"><button id="go"></button><input id="who"><input aria-label="Town">`,
  });
  const driver = await browsers.open({ engine: 'chromium', viewport: { width: 800, height: 600 } });
  await driver.navigation.goto(site.url, 30_000);
  const top = await driver.documents.top();
  const brokenAxe = { run: () => Promise.reject(new Error('no room')) };
  const { axe, findings } = await audit(
    { ...top, script: (name) => (name === 'axe' ? brokenAxe : top.script(name)) },
    30_000,
  );
  await driver.close();
  expect(axe.skipped).toBe("axe-core couldn't run: no room");
  expect(findings.map(({ rule, element }) => `${rule} ${element.selector}`)).toEqual([
    'image-alt #logo',
    'button-name #go',
    'field-name #who',
    'page-language html',
    'contrast #faint',
  ]);
});

// node-red.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('Node-RED', async ({ page }) => {
  await page.goto('/');
  const flow = page.getByRole('link', { name: 'Flow 1', exact: true });
  await expect(flow).toBeVisible();
  await expect(page.locator('#red-ui-loading-progress')).toBeHidden();
  await page.getByPlaceholder('filter nodes').fill('switch');
  // Playwright's `fill` presses no key, and the palette listens for one.
  await page.keyboard.press('End');
  await expect(page.locator('.red-ui-palette-node[data-palette-type=inject]')).toBeHidden();
  await flow.dblclick();
  await page.getByLabel('Name').filter({ visible: true }).fill('Nightly seat counts');
  await page.getByRole('button', { name: 'Done' }).click();
  await expect(page.locator('#red-ui-workspace-tabs li')).toHaveText(['Nightly seat counts']);
});

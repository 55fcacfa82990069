// bpmn.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('bpmn-js', async ({ page }) => {
  await page.goto('/bpmn.html');
  await page.locator('.djs-shape[data-element-id=StartEvent_1]').click();
  await page.getByTitle('Append task').click();
  await page.locator('.djs-direct-editing-content').fill('Sell seats');
  await page.keyboard.press('Enter');
  await expect(page.locator('.djs-shape.selected .djs-label')).toContainText('Sell seats');
  await page.getByTitle('Append end event').click();
  await expect(page.locator('.djs-connection')).toHaveCount(2);
});

// svg-edit.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('SVG-Edit', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  await page.locator('#tool_text').click();
  await page.locator('#svgroot').click();
  await page.keyboard.type('Opening night');
  await expect(page.locator('#svgcontent text')).toContainText('Opening night');
  await page.locator('#tool_source').click();
  await expect(page.locator('#svg_source_textarea')).toHaveValue(/Opening night/);
});

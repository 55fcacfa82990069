// svg-edit.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('SVG-Edit', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'OK', exact: true }).click();
  await page.locator('#tool_source').click();
  await page
    .locator('#svg_source_textarea')
    .fill('<svg xmlns="http://www.w3.org/2000/svg"><text y="50">Opening night</text></svg>');
  await page.locator('#tool_source_save').click();
  await expect(page.locator('#svgcontent text')).toContainText('Opening night');
  await page.locator('#tool_undo').click();
  await expect(page.locator('#svgcontent text')).toHaveCount(0);
});

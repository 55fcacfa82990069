// json-editor.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('JSON Editor', async ({ page }) => {
  await page.goto('/json-editor.html');
  await expect(page.getByText('description', { exact: true })).toBeVisible();
  await page.getByTitle('Expand all fields').click();
  await page.locator('.jsoneditor-search input').fill('Apache');
  await expect(page.locator('.jsoneditor-results')).toContainText('1 result');
  await page.getByTitle('Switch Editor Mode').click();
  await page.getByTitle('Switch to plain text editor').click();
  await expect(page.locator('textarea.jsoneditor-text')).toHaveValue(/Apache-2.0/);
});

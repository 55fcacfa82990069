// swagger-ui.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('Swagger UI', async ({ page }) => {
  await page.goto('/swagger-ui/index.html');
  await page.getByRole('button', { name: 'Read an author' }).click();
  await page.getByRole('button', { name: 'Try it out' }).click();
  await page.getByPlaceholder('id', { exact: true }).fill('octavia-e-butler');
  await page.locator('.parameters select').selectOption('full');
  await page.getByRole('button', { name: 'Execute' }).click();
  await expect(page.locator('.request-url pre')).toContainText('octavia-e-butler?format=full');
  await page.getByRole('button', { name: 'Clear' }).click();
  await expect(page.locator('.live-responses-table')).toBeHidden();
});

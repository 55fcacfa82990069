// tiddlywiki.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('TiddlyWiki', async ({ page }) => {
  await page.goto('/');
  await page.getByRole('button', { name: 'new tiddler', exact: true }).click();
  await page.locator('input.tc-titlebar').fill('Opening night');
  await page.getByPlaceholder('tag name').fill('theatre');
  await page.locator('.tc-add-tag-button button').click();
  await page.getByRole('button', { name: 'Confirm changes' }).click();
  await expect(page.getByRole('heading', { name: 'Opening night' })).toBeVisible();
  await page.getByRole('tab', { name: 'Recent' }).click();
  await expect(page.locator('.tc-timeline')).toContainText('Opening night');
});

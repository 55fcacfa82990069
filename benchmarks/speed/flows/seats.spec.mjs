// seats.test.yaml is the same flow.
import { expect, test } from '@playwright/test';

test('Seats', async ({ page }) => {
  await page.goto('/');
  await expect(page.getByTestId('show')).toHaveText('The Tempest');
  for (const name of ['Ada', 'Bo', 'Cy']) {
    await page.getByLabel('Guest').fill(name);
    await page.getByRole('button', { name: 'Invite' }).click();
  }
  await page.getByRole('checkbox', { name: 'Bo' }).check();
  await page.getByRole('link', { name: 'Unpaid' }).click();
  await expect(page.getByRole('listitem')).toHaveCount(2);
  await page.getByRole('button', { name: 'Book' }).click();
  await expect(page.getByRole('status')).toHaveText('Booked 3 seats');
});

import { expect, test } from 'vitest';
import { expectAccessible, expectPage, useStudio } from './support/studio.ts';

const studio = useStudio({ slots: 0 });

test('the printed link signs in, once', async () => {
  const { signInLink } = studio.platform;
  const page = await studio.open(signInLink, null);
  await expectPage(page).toHaveURL('/ui/tests');
  await expectPage(page.getByRole('navigation', { name: 'Sections' })).toBeVisible();

  const second = await studio.open(signInLink, null);
  await expectPage(second.getByRole('alert')).toContainText('This sign-in link has been used');
  expect(second.url()).not.toContain('#');
  await expectAccessible(second);
});

test('a token signs in and leads back to the page that was asked for, until signing out', async () => {
  const page = await studio.open('/ui/runs', null);
  await page.getByLabel('Token', { exact: true }).fill(studio.platform.api.token);
  await page.keyboard.press('Enter');
  await expectPage(page).toHaveURL('/ui/runs');

  await page.getByRole('button', { name: 'Account' }).click();
  await page.getByRole('menuitem', { name: 'Sign out' }).click();
  await expectPage(page).toHaveURL('/ui/sign-in');
  await page.goto('/ui/runs');
  await expectPage(page.getByRole('heading', { name: 'Sign in to Matinee' })).toBeVisible();
});

test('keeps the theme and the namespace, and has a sheet of hotkeys', async () => {
  await studio.platform.api.post('/namespaces', { name: 'team' });
  const page = await studio.open('/');
  await page.getByRole('button', { name: 'Account' }).click();
  await page.getByRole('menuitem', { name: 'team' }).click();
  await expectPage(page).toHaveURL('/ui/tests?namespace=team');

  await page.getByRole('button', { name: 'Account' }).waitFor();
  await page.keyboard.press('Shift+?');
  await expectPage(page.getByRole('dialog', { name: 'Hotkeys' })).toContainText(
    'Save the recording',
  );
  await expectAccessible(page);
  await page.keyboard.press('Escape');
  await page.keyboard.press('Shift+R');
  await expectPage(page).toHaveURL('/ui/runs?namespace=team');

  await page.getByRole('button', { name: 'Account' }).click();
  await page.getByRole('menuitem', { name: 'Dark' }).click();
  await page.reload();
  await expectPage(page.locator('html')).toHaveAttribute('data-mantine-color-scheme', 'dark');
});

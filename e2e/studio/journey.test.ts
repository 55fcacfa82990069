import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { serveApp } from '../platform/support/app.ts';
import { startRecording } from './support/screen.ts';
import { expectPage, useStudio } from './support/studio.ts';

const guestBook = (button: string) => `<title>Guest book</title>
  <label>Guest <input></label> <button>${button}</button> <h1>Nobody has signed</h1>
  <script>
    document.querySelector('button').onclick = () =>
      (document.querySelector('h1').textContent = 'Thank you, ' + document.querySelector('input').value);
  </script>`;

const studio = useStudio();

test('record, edit, save, run, read the failure, fix the target, pass and export', async () => {
  const pages = { '/book': guestBook('Sign') };
  const app = await serveApp(pages);
  onTestFinished(() => app.close());
  const page = await studio.open(studio.platform.signInLink, null);
  const button = (name: string) => page.getByRole('button', { name, exact: true });
  const field = (name: string) => page.getByLabel(name, { exact: true });
  const verdict = page.getByRole('status', { name: 'Status' });

  await page
    .getByRole('navigation', { name: 'Sections' })
    .getByRole('link', { name: 'Record' })
    .click();
  const screen = await startRecording(page, studio.platform.api, `${app.url}/book`);
  await screen.click({ label: 'Guest' });
  await page.keyboard.type('Ada');
  await screen.click({ role: 'button', name: 'Sign' });
  await expectPage(screen.cards).toHaveText([/Go to/, /Fill.*"Ada"/, /Click.*"Sign"/]);
  await button('Pick an element').click();
  await screen.click('Thank you, Ada');
  await page.getByRole('menuitem', { name: /Expect text.*Thank you, Ada/ }).click();
  await expectPage(screen.cards.nth(3).getByRole('img', { name: 'Passed' })).toBeVisible();

  for (const [name, value] of [
    ['Fill', 'Grace'],
    ['Expect text', 'Thank you, Grace'],
  ]) {
    await screen.cards.getByRole('button', { name }).click();
    await field('Value').fill(value);
    await button('Apply').click();
    await expectPage(screen.cards.getByRole('button', { name })).toContainText(`"${value}"`);
  }
  await button('Stop').click();
  await field('Name').fill('Sign the guest book');
  await button('Save and stop').click();
  await button('Run').click();
  await expectPage(verdict).toHaveText('Passed');

  pages['/book'] = guestBook('Add my name');
  await button('Run again').click();
  await expectPage(verdict).toHaveText('Failed');
  await expectPage(page.getByRole('main').getByRole('alert')).toContainText('button "Sign"');

  await page.getByRole('link', { name: 'Edit this step' }).click();
  const matches = page.getByRole('list', { name: 'Steps', exact: true }).getByRole('status');
  await button('Open a browser').click();
  await expectPage(matches).toHaveText('0 matches');
  await field('Accessible name').fill('Add my name');
  await expectPage(matches).toHaveText('1 match');
  await button('Save and run').click();
  await expectPage(verdict).toHaveText('Passed');

  await page.goBack();
  await button('More actions').click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: 'Export for Playwright' }).click(),
  ]);
  expect(readFileSync(await download.path(), 'utf8')).toMatch(
    /goto\(page, .\/book.*Grace.*Add my name.*Thank you, Grace/s,
  );
}, 240_000);

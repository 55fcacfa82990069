import { expect, test } from 'vitest';
import { expectAccessible, expectPage, useStudio } from './support/studio.ts';

const studio = useStudio({ slots: 0 });

test('scripts and styles come in an encoding that the browser takes, or in none', async () => {
  const { url } = studio.platform;
  const html = await (await fetch(url)).text();
  for (const [path, type] of [
    [/\/assets\/[^"]+\.js/.exec(html)[0], 'text/javascript'],
    [/\/assets\/[^"]+\.css/.exec(html)[0], 'text/css'],
  ]) {
    const get = async (accepted: string) => {
      const reply = await fetch(url + path, { headers: { 'accept-encoding': accepted } });
      expect(reply.headers.get('content-type')).toContain(type);
      expect(reply.headers.get('vary')).toContain('accept-encoding');
      expect(reply.headers.get('cache-control')).toContain('immutable');
      return [reply.headers.get('content-encoding'), await reply.text()];
    };
    const [encoding, text] = await get('identity');
    expect(encoding).toBeNull();
    expect(await get('gzip, deflate, br, zstd')).toEqual(['br', text]);
    expect(await get('gzip, deflate')).toEqual(['gzip', text]);
    expect(await get('br;q=0, gzip')).toEqual(['gzip', text]);
  }
  expect((await fetch(`${url}/assets/missing.js`)).status).toBe(404);
});

test("a page's code is fetched without waiting to hear who is signed in", async () => {
  const page = await studio.open('/ui/sign-in');
  await page.route('**/api/v1/auth/me', () => {});
  const asked: string[] = [];
  page.on('request', (request) => asked.push(request.url()));
  await page.goto('/ui/runs');
  await expect.poll(() => asked).toContainEqual(expect.stringContaining('/assets/runs-page'));
});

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

import { serveSite } from '@matinee/testing/site';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { runIn, scratchFolder } from '../support/cli.ts';
import { expectAccessible, expectPage, useStudio } from './support/studio.ts';

const studio = useStudio({ slots: 1 });
let site: Awaited<ReturnType<typeof serveSite>>;
beforeAll(async () => {
  site = await serveSite({
    '/': `<button onclick="throw new Error('No <b>chart</b>')">Draw</button>`,
  });
});
afterAll(() => site.close());

const drawing = () => ({
  name: 'Draw',
  steps: [
    { type: 'goto', url: site.url },
    { type: 'click', target: 'Draw' },
    { type: 'assertVisible', target: 'Draw' },
  ],
});
const thrown = 'The page threw Error: No <b>chart</b>';

test('matinee run prints a warning, and fails on it when told to, also on a server', async () => {
  using folder = scratchFolder({ 'a.test.json': drawing() });
  const { url, api } = studio.platform;
  const run = (...args: string[]) =>
    runIn(folder, ['.', '--no-video', ...args], { MATINEE_TOKEN: api.token });
  const warned = await run();
  expect(warned.code).toBe(0);
  expect(warned.output).toContain(`Warning: ${thrown}`);
  expect(warned.output).toContain('1 passed, 1 warning');
  for (const where of [[], ['--server', url]]) {
    const { code, results, output } = await run('--fail-on-warnings', ...where);
    expect([code, results[0].status]).toEqual([1, 'failed']);
    expect(results[0].error).toContain(`The run has 1 warning: ${thrown}`);
    expect(output).toContain('run without --fail-on-warnings');
  }
});

test('the studio shows warnings, and a plan can fail on them', async () => {
  const { api } = studio.platform;
  const { id } = await api.post('/ui-tests', drawing());
  const plan = { name: 'Strict', tests: { ids: [id] }, recordVideo: false, failOnWarnings: true };
  await api.post('/plans', plan);
  const runPlan = async (request = {}) =>
    api.verdict((await api.post('/plans/Strict/run', request)).taskId);
  const strict = await runPlan();
  expect(strict).toMatchObject({ status: 'failed', runs: [{ warningCount: 1 }] });
  const { status, runs } = await runPlan({ failOnWarnings: false });
  expect(status).toBe('passed');

  const page = await studio.open(`/ui/runs/uitest/${runs[0].id}/report`);
  await expectPage(page.getByRole('note', { name: 'Warnings' })).toContainText(thrown);
  await expectAccessible(page);
  await page.goto('/ui/runs');
  await expectPage(page.getByText('1 warning', { exact: true }).first()).toBeVisible();
});

const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });
async function addOption(page: Page, name: string) {
  await page.getByRole('button', { name: 'Option', exact: true }).click();
  await page.getByRole('menuitem', { name }).click();
}
async function save(page: Page, version: number) {
  await page.getByRole('button', { name: 'Save', exact: true }).click();
  await expectPage(page.locator('h1 + [role=status]')).toHaveText(`Version ${version}`);
}

test('edits the answers to dialogs, allowed errors, and a wait for the page to settle', async () => {
  const steps = [{ type: 'reload' }, { type: 'wait', ms: 500 }];
  const { api } = studio.platform;
  const { id } = await api.post('/ui-tests', { name: 'Ask', steps });
  const saved = () => api.get(`/ui-tests/${id}`);
  const page = await studio.open(`/ui/tests/${id}?step=0`);
  await addOption(page, 'Answer to a dialog');
  await page
    .getByRole('group', { name: 'Answer to a dialog' })
    .getByRole('button', { name: 'Add' })
    .click();
  await field(page, 'Text for prompt 1').fill('Ada');
  await field(page, 'Answer 2').selectOption('Dismiss');
  await field(page, 'Optional dialog 2').check();
  await addOption(page, 'Allowed errors');
  await field(page, 'Allowed errors 1').fill('**/api/log');
  await expectAccessible(page);
  await page
    .getByRole('button', { name: /Wait.*500 ms/ })
    .first()
    .press('Enter');
  await page.getByRole('radiogroup').getByText('Until the page has settled').click();

  await page.getByRole('navigation', { name: 'Parts of the test' }).getByText('Settings').click();
  await page
    .getByRole('group', { name: 'Allowed errors' })
    .getByRole('button', { name: 'Add' })
    .click();
  await field(page, 'Allowed errors 1').fill('/ping$/');
  await save(page, 2);
  expect(await saved()).toMatchObject({ allowErrors: ['/ping$/'] });
  expect((await saved()).steps).toEqual([
    {
      type: 'reload',
      dialog: [
        { accept: true, text: 'Ada' },
        { accept: false, optional: true },
      ],
      allowErrors: ['**/api/log'],
    },
    { type: 'wait', until: 'settled' },
  ]);
  await page.getByRole('button', { name: 'Remove row 1' }).click();
  await save(page, 3);
  expect(await saved()).not.toHaveProperty('allowErrors');
  expect(await api.get(`/ui-tests/${id}?version=2`)).toMatchObject({ allowErrors: ['/ping$/'] });
});

import { expect, test } from 'vitest';
import { expectAccessible, expectPage, useStudio } from './support/studio.ts';

const studio = useStudio({ slots: 0 });
const steps = [{ type: 'wait', ms: 1 }];
const namesIn = (page) => page.getByRole('table', { name: 'Runs' }).getByRole('link');

test('with no runs and no runner, says what to do', async () => {
  const page = await studio.open('/ui/runs');
  await expectPage(page.getByRole('heading', { name: 'Nothing has run yet' })).toBeVisible();
  await expectPage(page.getByRole('alert')).toContainText('matinee runner --url');
  await expectAccessible(page);
});

test('filters and pages are in the address', async () => {
  const { api } = studio.platform;
  await api.put('/environments/staging', {});
  const rows = Array.from({ length: 55 }, (_, index) => ({ n: String(index) }));
  await api.queue({ name: 'Many', rows, steps });
  const { id } = await api.post('/ui-tests', { name: '<b>100%</b>', steps });
  await api.post(`/ui-tests/${id}/run`, { environment: 'staging' });
  await api.queue({ name: 'On a branch', steps }, { branch: 'fix/1', engine: 'firefox' });

  const page = await studio.open('/ui/runs');
  const names = namesIn(page);
  await expectPage(names).toHaveCount(50);
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Older' }).click();
  await expectPage(names).toHaveCount(7);
  await page.reload();
  await expectPage(names.last()).toHaveText('Many (row 1)');

  await page.keyboard.press('/');
  await page.keyboard.type('0%');
  await expectPage(page).toHaveURL('/ui/runs?search=0%25');
  await expectPage(names).toHaveText(['<b>100%</b>']);
  await page.getByLabel('Status', { exact: true }).selectOption('Passed');
  await expectPage(page.getByRole('heading', { name: 'No run matches' })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole('button', { name: 'Clear the filters' }).click();
  await expectPage(page.getByLabel('Search runs')).toHaveValue('');

  await page.getByLabel('Environment').selectOption('staging');
  await expectPage(names).toHaveText(['<b>100%</b>']);
  await page.getByLabel('Environment').selectOption('');
  await page.getByLabel('Branch', { exact: true }).fill('fix/1');
  await expectPage(names).toHaveText(['On a branch']);
  await page.goto('/ui/runs?engine=firefox');
  await expectPage(names).toHaveText(['On a branch']);
  await page.goto(`/ui/runs?test=${id}`);
  await expectPage(names).toHaveText(['<b>100%</b>']);
  await page.getByRole('button', { name: '<b>100%</b> Remove this filter' }).click();
  await expectPage(names).toHaveCount(50);
});

test('a search finds its runs whether few names match or many', async () => {
  const { api } = studio.platform;
  const scripts = Array.from({ length: 210 }, (_, index) => ({
    test: { name: `Étape ${index}`, steps },
  }));
  await api.post('/ui-tests/run', { scripts });
  const found = async (search: string) =>
    (await api.get(`/runner-tasks?limit=500&search=${search}`)).runs;
  expect(await found('éTAPE')).toHaveLength(210);
  expect(await found('éTAPE 20')).toHaveLength(11);
  expect(await found('_')).toEqual([]);
});

test('a new run shows by itself, and is stopped and run again from its row, but not by a viewer', async () => {
  const { api } = studio.platform;
  const page = await studio.open('/ui/runs?search=Late');
  await expectPage(page.getByRole('heading', { name: 'No run matches' })).toBeVisible();
  await api.queue({ name: 'Late', steps });
  await page.getByRole('button', { name: 'Stop: Late' }).press('Enter');
  await expectPage(page.getByRole('row', { name: 'Late' })).toContainText('Cancelled');
  await page.getByRole('button', { name: 'Run again: Late' }).press('Enter');
  await expectPage(page.getByRole('status', { name: 'Status' })).toHaveText('Queued');
  await expectPage(page.getByRole('alert')).toContainText('No runner is online');
  await expectAccessible(page);

  const reader = await studio.open('/ui/runs?search=Late', (await api.as('viewer')).token);
  await expectPage(namesIn(reader)).toHaveCount(2);
  await expectPage(reader.getByRole('table').getByRole('button')).toHaveCount(0);
});

import { serveSite } from '@matinee/testing/site';
import { expect, test } from 'vitest';
import { expectAccessible, expectPage, useStudio } from '../studio/support/studio.ts';
import { runIn, scratchFolder } from '../support/cli.ts';
import { serveNote } from './pages.ts';

const studio = useStudio();
const save = {
  type: 'click',
  key: 'save',
  target: { role: 'button', name: 'Save' },
  timeoutMs: 1000,
};
const open = { type: 'goto', url: '/' };

async function run(id: string, settings = {}) {
  const { api } = studio.platform;
  return api.verdict(
    (await api.post(`/ui-tests/${id}/run`, { recordVideo: false, ...settings })).taskId,
  );
}
const fingerprintsOf = async (id: string) =>
  (await studio.platform.api.get(`/ui-tests/${id}/fingerprints`)).fingerprints;
const reportOf = ({ id }) => studio.open(`/ui/runs/uitest/${id}/report`);

test("a sub-flow's heal is accepted in the report, as a new version of the sub-flow", async () => {
  const { api } = studio.platform;
  using site = await serveNote();
  const flow = await api.post('/ui-tests', { name: 'Save', steps: [save] });
  const steps = [open, { type: 'use', test: flow.id }];
  const { id } = await api.post('/ui-tests', { name: 'Note', baseUrl: site.url, steps });
  expect((await run(id)).resultData.extras.fingerprints).toBeUndefined();
  expect(await fingerprintsOf(flow.id)).toMatchObject([{ step: 'save', element: { id: 'save' } }]);

  site.show('reworded');
  expect((await run(id, { heal: false })).status).toBe('failed');
  await run(id);
  const page = await studio.open(`/ui/runs?test=${id}`);
  await expectPage(page.getByRole('row', { name: /Note/ })).toHaveCount(3);
  await page
    .getByRole('row', { name: /Passed.*Note.*Healed/ })
    .getByRole('link')
    .click();
  const healed = page.getByRole('region', { name: 'Healed' });
  await expectPage(healed).toContainText('button "Save changes"');
  await expectAccessible(page);
  await healed.getByRole('button', { name: 'Accept into the test' }).click();
  await expectPage(healed).toContainText('Accepted');
  expect(await api.get(`/ui-tests/${flow.id}`)).toMatchObject({
    version: 2,
    steps: [{ key: 'save', target: { name: 'Save changes' } }],
  });
  expect(await fingerprintsOf(flow.id)).toEqual([]);
});

test("a recording has its fingerprints at once, and a refusal's candidate becomes the target", async () => {
  const { api } = studio.platform;
  using site = await serveNote();
  const { sessionId } = await api.post('/live-sessions', { startUrl: site.url, record: true });
  await api.post(`/live-sessions/${sessionId}/action`, { step: save, record: true });
  const { uiTestId: id } = await api.post(`/live-sessions/${sessionId}/save`, { name: 'Note' });
  await api.delete(`/live-sessions/${sessionId}`);

  site.show('replaced');
  const page = await reportOf(await run(id));
  const candidate = page
    .getByRole('list', { name: 'Nearest candidates' })
    .getByRole('listitem')
    .filter({ hasText: 'Publish' })
    .first();
  await expectPage(candidate).toContainText('says something else');
  await expectAccessible(page);
  await candidate.getByRole('button', { name: 'Make it the target' }).click();
  await expectPage(candidate).toContainText('Now the target');
  expect((await api.get(`/ui-tests/${id}`)).steps[1].target).toEqual({
    role: 'button',
    name: 'Publish',
  });
});

test("a failed run's heal is not written back, and once rejected is not tried again", async () => {
  const { api } = studio.platform;
  using site = await serveNote();
  const check = {
    type: 'assertText',
    target: '#said',
    value: 'Did Save',
    exact: true,
    timeoutMs: 1000,
  };
  const { id } = await api.post('/ui-tests', {
    name: 'Note',
    baseUrl: site.url,
    steps: [open, save, check],
  });
  await run(id);
  site.show('reworded');
  const failed = await run(id);
  const heals = `/runner-tasks/${failed.id}/heals`;
  expect((await api.get(heals)).heals).toMatchObject([{ step: 'step 2', state: 'withheld' }]);
  expect((await api.call('POST', `${heals}/accept`, {})).status).toBe(409);
  const page = await reportOf(failed);
  await page.getByText('Click button "Save"').first().click();
  const healed = page.getByRole('region', { name: 'Healed' });
  await healed.getByRole('button', { name: 'Reject' }).click();
  await expectPage(healed).toContainText("It won't be tried again.");
  const [, step] = (await run(id)).resultData.extras.steps;
  expect([step.status, step.healRefusal.reason]).toEqual([
    'failed',
    'button "Save changes" was rejected as a heal',
  ]);
});

test('matinee run --server sends the fingerprint file, and keeps what comes back', async () => {
  const { url, api } = studio.platform;
  using site = await serveNote();
  using folder = scratchFolder({
    'note.test.json': { name: 'Note', baseUrl: site.url, steps: [open, save] },
  });
  const env = { MATINEE_TOKEN: api.token, MATINEE_FROZEN_FINGERPRINTS: undefined };
  await runIn(folder, ['.', '--server', url, '--no-video'], env);
  site.show('reworded');
  const { results } = await runIn(folder, ['.', '--server', url, '--no-video'], env);
  expect(results[0].resultData.extras.steps[1].healedWith).toBe('button "Save changes"');
});

test('a recording gains its effect when it passes, and the report says what a wrong control would have sent', async () => {
  const { api } = studio.platform;
  const cart = (label: string, path: string) =>
    `<h1>Tea</h1><button onclick="fetch('${path}', { method: 'POST' })">${label}</button>`;
  const pages = { '/': cart('Add', '/cart') };
  using site = await serveSite(pages);
  const { sessionId } = await api.post('/live-sessions', { startUrl: site.url, record: true });
  const step = { type: 'click', target: { role: 'button', name: 'Add' } };
  await api.post(`/live-sessions/${sessionId}/action`, { step, record: true });
  const { uiTestId: id } = await api.post(`/live-sessions/${sessionId}/save`, { name: 'Cart' });
  const [recorded] = await fingerprintsOf(id);
  await run(id);
  const effect = { requests: [{ method: 'POST', path: '/cart' }] };
  expect([recorded.effect, await fingerprintsOf(id)]).toEqual([
    undefined,
    [{ ...recorded, effect }],
  ]);

  pages['/'] = cart('Add to wishlist', '/wishlist');
  const page = await reportOf(await run(id));
  await expectPage(
    page.getByText(/^Button "Add" is not what it was.*POST \/wishlist/).first(),
  ).toBeVisible();
  expect(site.requests.map(({ url }) => url)).not.toContain('/wishlist');
});

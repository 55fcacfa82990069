import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { Client } from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { backupLock } from '../../libs/service-kit/src/stored.ts';
import { serveApp, waitAtGate } from '../platform/support/app.ts';
import { expectAccessible, expectPage, useStudio } from '../studio/support/studio.ts';
import { blobsIn, hasty, runSaved } from './support.ts';

const studio = useStudio({ env: hasty });
const pages = { '/total': '<p>Total 3</p>' };
let app, api, sql;

beforeAll(async () => {
  ({ api, sql } = studio.platform);
  app = await serveApp(pages);
});
afterAll(() => app.close());

const save = async (name: string, ...steps: object[]) =>
  (await api.post('/ui-tests', { name, baseUrl: app.url, steps })).id;
const visit = { type: 'goto', url: '/total' };
const expectTotal = { type: 'assertText', target: { css: 'p' }, value: 'Total 3', timeoutMs: 300 };
const read = (run) => api.get(`/runner-tasks/${run.id}`);
const statusOf = async (run) => (await api.call('GET', `/runner-tasks/${run.id}`)).status;
const stored = () => blobsIn(join(studio.platform.data, 'blobs'));

/** Moves runs, with their batches, into the past. */
const age = (days: number, ...runs) =>
  sql(
    `WITH aged AS (UPDATE runs.runs SET "finishedAt" = "finishedAt" - $2::interval WHERE id = ANY($1) RETURNING "batchId"),
       plans AS (UPDATE runs.plan_runs SET "finishedAt" = "finishedAt" - $2::interval WHERE id IN (SELECT "batchId" FROM aged))
     UPDATE runs.batches SET "createdAt" = "createdAt" - $2::interval WHERE id IN (SELECT "batchId" FROM aged)`,
    [runs.map(({ id }) => id), `${days} days`],
  );

test("evidence expires before its run, but not a failing test's last pass, a test or a baseline", async () => {
  expect(await api.get('/retention')).toEqual({ runDays: 365, artifactDays: 30 });
  const id = await save('Total', visit, expectTotal, { type: 'visualCheckpoint', name: 'Total' });
  const [older, lastPass] = [await runSaved(api, id), await runSaved(api, id)];
  pages['/total'] = '<p>Total 4</p>';
  const failure = await runSaved(api, id);
  pages['/total'] = '<p>Total 3</p>';
  const daysAfter = (time: string) => (Date.parse(time) - Date.parse(failure.finishedAt)) / 864e5;
  expect([failure.evidenceExpiresAt, failure.expiresAt].map(daysAfter)).toEqual([30, 365]);
  const triaged = async () => (await api.get(`/ui-tests/triage?testKey=${id}`)).tests;
  expect(await triaged()).toMatchObject([{ runs: 3 }]);

  await age(31, older, lastPass);
  await expect.poll(() => read(older)).toMatchObject({ evidenceExpired: true, artifacts: [] });
  expect((await read(older)).status).toBe('passed');
  expect((await api.call('GET', older.artifacts[0].url)).status).toBe(404);
  expect((await read(lastPass)).artifacts).toEqual(lastPass.artifacts);

  const page = await studio.open(`/ui/runs/uitest/${failure.id}/report`);
  await expectPage(page.getByText(/^Evidence kept until/)).toBeVisible();
  await age(31, failure);
  await expect.poll(async () => (await read(lastPass)).evidenceExpired).toBe(true);
  await page.reload();
  await expectPage(page.getByText('Its evidence has expired')).toBeVisible();
  await page.getByRole('tab', { name: 'Console' }).click();
  await expectPage(page.getByText('These records have expired.')).toBeVisible();

  await page.goto('/ui/settings/retention');
  await page.getByRole('button', { name: 'Change' }).click();
  await page.getByLabel('Days to keep runs').fill('20');
  await page.getByRole('button', { name: 'Save and delete' }).click();
  await expectPage(page.getByText('Evidence is kept for 20 days')).toBeVisible();
  await expectAccessible(page);
  await expect
    .poll(() => Promise.all([older, lastPass, failure].map(statusOf)))
    .toEqual([404, 404, 404]);
  await expect.poll(triaged).toEqual([]);
  expect((await runSaved(api, id)).resultData.extras.steps[2].visual.verdict).toBe('match');
});

test('a batch expires whole, never while it runs, and a failing plan stays failing', async () => {
  const ids = [
    await save('Fails', { type: 'goto', url: '/other' }, expectTotal),
    await save('Waits', waitAtGate('batch')),
  ];
  const plan = await api.post('/plans', { name: 'Nightly', tests: { ids }, recordVideo: false });
  const batch = { id: (await api.post(`/plans/${plan.id}/run`, {})).taskId };
  await expect.poll(async () => (await read(batch)).counts.failed).toBe(1);
  const witness = await api.run({ steps: [{ type: 'goto', url: app.url }] });
  await age(400, witness, ...(await read(batch)).runs);
  await expect.poll(() => statusOf(witness)).toBe(404);
  expect((await read(batch)).runs).toHaveLength(2);

  app.open('batch');
  const { runs } = await api.verdict(batch.id);
  const history = async () => (await api.get(`/plans/${plan.id}/runs`)).runs;
  await expect.poll(async () => (await history())[0].finishedAt).toBeDefined();
  await age(400, ...runs);
  await expect.poll(() => statusOf(batch)).toBe(404);
  expect(await history()).toMatchObject([
    { blocks: true, error: expect.stringContaining('expired') },
  ]);
  await api.delete(`/plans/${plan.id}`);
  await expect.poll(() => sql('SELECT id FROM runs.plan_runs')).toEqual([]);
});

test('an ended live session is forgotten unless it has unsaved steps', async () => {
  const start = async () => (await api.post('/live-sessions', { startUrl: app.url })).sessionId;
  const [idle, recorded] = [await start(), await start()];
  await api.post(`/live-sessions/${recorded}/action`, { action: 'tap-element', match: 'Sign in' });
  await api.delete(`/live-sessions/${idle}/steps`);
  for (const id of [idle, recorded]) await api.delete(`/live-sessions/${id}`);
  await sql(`UPDATE sessions.sessions SET "activeAt" = now() - interval '31 days'`);
  await expect.poll(() => sql('SELECT id FROM sessions.sessions')).toEqual([{ id: recorded }]);
});

test('a blob goes only when nothing has used it for the grace period, and not during a backup', async () => {
  const upload = (name: string, text: string) =>
    api.post(`/ui-files?name=${name}`, Buffer.from(text));
  const hashOf = (text: string) => createHash('sha256').update(text).digest('hex');
  const files = [await upload('a', 'shared'), await upload('b', 'old'), await upload('c', 'young')];
  const twin = await upload('twin', 'shared');
  for (const { id } of files) await api.delete(`/ui-files/${id}`);
  const unused = () => sql('SELECT hash FROM recordings.blobs WHERE "unusedSince" IS NOT NULL');
  await expect.poll(unused).toHaveLength(2);

  const backup = new Client(studio.platform.databaseUrl());
  await backup.connect();
  await backup.query(`SELECT pg_advisory_lock(${backupLock})`);
  const longAgo = `SET "unusedSince" = now() - interval '2 hours'`;
  await sql(`UPDATE recordings.blobs ${longAgo} WHERE hash <> $1`, [hashOf('young')]);
  const expired = await sql(
    `UPDATE runs.blobs ${longAgo} WHERE "unusedSince" IS NOT NULL RETURNING hash`,
  );
  expect(expired).not.toEqual([]);
  // Each sweep begins by clearing such a mark from what is in use, so two of those span a whole one.
  await expect.poll(unused).toHaveLength(2);
  await sql(`UPDATE recordings.blobs ${longAgo} WHERE hash = $1`, [hashOf('shared')]);
  await expect.poll(unused).toHaveLength(2);
  expect(stored()).toContain(hashOf('old'));

  await backup.end();
  await expect.poll(stored).not.toContain(hashOf('old'));
  const ofRuns = () => blobsIn(join(studio.platform.data, 'blobs/default/runs')).toSorted();
  const used = await sql('SELECT DISTINCT hash FROM runs.artifacts ORDER BY hash');
  await expect.poll(ofRuns).toEqual(expect.not.arrayContaining([expired[0].hash]));
  expect(ofRuns()).toEqual(expect.arrayContaining(used.map(({ hash }) => hash)));
  expect(stored()).toContain(hashOf('young'));
  expect((await api.call('GET', `/ui-files/${twin.id}`)).body).toBe('shared');
});

test('past the storage quota nothing new is stored, nothing is lost, and no verdict improves', async () => {
  const file = await api.post('/ui-files?name=kept', Buffer.from('kept'));
  const admin = await api.as('admin');
  expect((await admin.call('PUT', '/storage', { quotaBytes: null })).status).toBe(403);
  const page = await studio.open('/ui/settings/quotas');
  const form = page.getByRole('form', { name: 'Storage' });
  await form.getByLabel('Limit').fill('0');
  await form.getByRole('button', { name: 'Save' }).click();
  await expectPage(page.getByText('The storage quota is used up')).toBeVisible();
  await expectAccessible(page);

  expect(await api.call('POST', '/ui-files?name=new', Buffer.from('new'))).toMatchObject({
    status: 409,
    body: { code: 'storage_full' },
  });
  expect(await api.post('/ui-files?name=kept', Buffer.from('kept'))).toEqual(file);
  pages['/total'] = '<p>Never seen before</p>';
  const failure = await runSaved(api, await save('Wrong', visit, expectTotal));
  const visual = await save('New', visit, { type: 'visualCheckpoint', name: 'New' });
  const unseen = await runSaved(api, visual, { visualMode: 'fail' });
  expect(failure.status).toBe('failed');
  expect(failure.resultData.extras.notes.join()).toContain('storage quota is used up');
  expect(unseen).toMatchObject({ blocks: true, error: expect.stringContaining('storage quota') });

  const { usedBytes, parts } = await api.get('/storage');
  expect(parts.files).toBe('shared'.length + 'kept'.length);
  await api.put('/storage', { quotaBytes: usedBytes + 5 });
  expect((await api.call('POST', '/ui-files?name=x', Buffer.from('123456'))).status).toBe(409);
  await api.post('/ui-files?name=x', Buffer.from('12345'));
  await api.put('/storage', { quotaBytes: null });
  await api.post('/ui-files?name=x', Buffer.from('123456'));
});

import type { Api } from '@matinee/testing/api';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { type Platform, startPlatform } from '../platform/support/platform.ts';
import { joinIdleRunner } from './idle-runner.ts';

let platform: Platform;
let api: Api;
let testId: string;

const rowCount = 1200;
const count = async (from: string) =>
  Number((await platform.sql(`SELECT count(*) FROM ${from}`))[0].count);

beforeAll(async () => {
  platform = await startPlatform({ slots: 0 });
  ({ api } = platform);
  ({ id: testId } = await api.post('/ui-tests', {
    name: 'Many',
    rows: Array.from({ length: rowCount }, (_, index) => ({ user: `user${index}` })),
    steps: Array.from({ length: 100 }, (_, index) => ({
      type: 'fill',
      target: { role: 'textbox', name: `Field ${index} of a long form` },
      value: '{{user}}',
    })),
  }));
});
afterAll(() => platform.dispose());

test('a large batch is cancelled, read and reported whole', async () => {
  const { taskId, runIds } = await api.post(`/ui-tests/${testId}/run`, {});
  expect(await count('grid.jobs')).toBe(rowCount);
  expect(await api.post(`/runner-tasks/${taskId}/cancel`)).toMatchObject({
    status: 'cancelled',
    counts: { cancelled: rowCount },
    blocks: true,
  });
  expect(await count('grid.jobs')).toBe(0);

  const pages = [await api.get(`/runner-tasks/${taskId}?limit=500`)];
  while (pages.at(-1).nextCursor)
    pages.push(
      await api.get(`/runner-tasks/${taskId}?limit=500&cursor=${pages.at(-1).nextCursor}`),
    );
  const runs = pages.flatMap((page) => page.runs);
  expect(pages[0].runs.length).toBeLessThan(500);
  expect(runs.map(({ id }) => id)).toEqual(runIds);
  expect(runs.at(-1).resultData.extras.steps.map(({ status }) => status)).toEqual(
    Array(100).fill('skipped'),
  );

  const report = (format: string) =>
    api.call('GET', `/runner-tasks/${taskId}/report?format=${format}`);
  const { body: results } = await report('json');
  expect(results.map(({ id }) => id)).toEqual(runIds);
  expect(results.at(-1).resultData).toEqual(runs.at(-1).resultData);
  const { body: junit } = await report('junit');
  expect(junit).toContain(`tests="${rowCount}" failures="0" errors="${rowCount}"`);
  expect(junit.match(/ skipped: Fill/g)).toHaveLength(100_000);
  expect(junit).toContain(`Many (row ${rowCount})`);
});

test("a plan's rerun stores each script once, and its tests end together when its setup breaks", async () => {
  const { id: setup } = await api.post('/ui-tests', { name: 'Sign in', steps: [] });
  const plan = await api.post('/plans', { name: 'Nightly', tests: { ids: [testId] }, setup });
  const first = await api.post(`/plans/${plan.id}/run`, {});
  await api.post(`/runner-tasks/${first.taskId}/cancel`);
  const { taskId, runIds } = await api.post(`/plan-runs/${first.taskId}/rerun-failed`);
  expect(runIds).toHaveLength(rowCount + 1);
  expect(await count(`runs.scripts WHERE "batchId" = '${taskId}'`)).toBe(2);
  expect(
    await count(
      `runs.runs WHERE "batchId" = '${taskId}' AND "rowVars" = '{"user":"user' || "row" - 1 || '"}'`,
    ),
  ).toBe(rowCount);

  const runner = await joinIdleRunner(api, {});
  onTestFinished(() => runner.leave());
  await (await runner.next()).post('/attempts/run/fault', { error: 'No browser' });
  expect((await api.verdict(taskId)).counts).toEqual({ broken: rowCount + 1 });
  expect(await api.get(`/runner-tasks/${runIds.at(-1)}`)).toMatchObject({
    status: 'broken',
    error: `The plan's setup "Sign in" didn't pass, so this test didn't run. No browser`,
  });
});

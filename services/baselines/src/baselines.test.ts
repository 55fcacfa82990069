import { existsSync, readdirSync } from 'node:fs';
import { recordingsService } from '@matinee/recordings-service';
import { BaselinesClient, inNamespace, Settings } from '@matinee/service-kit';
import { startServices } from '@matinee/testing';
import sharp from 'sharp';
import { afterAll, expect, test } from 'vitest';
import { baselinesService } from './index.ts';

const services = await startServices([recordingsService, baselinesService], {
  MATINEE_SWEEP_SECONDS: '1',
  MATINEE_BLOB_GRACE_SECONDS: '2',
});
const client = new BaselinesClient(new Settings('runs', services.env), services.signer);
afterAll(services.dispose);

const picture = (background: string) =>
  sharp({ create: { width: 8, height: 8, channels: 3, background } })
    .png()
    .toBuffer();

/** What a run and a reviewer can do, in a namespace that no other test uses. */
function team(namespace: string) {
  const api = services.apiFor({ namespace });
  const screenOf = (uiTestId: string, branch: string) => ({
    uiTestId,
    branch,
    testName: 'Shop',
    runId: crypto.randomUUID(),
    stepKey: 'page',
    title: 'The page',
    browser: 'chromium',
    viewport: '800x500',
    device: '',
    os: 'linux',
  });
  const find = async (id: string, branch = '') =>
    (await inNamespace(namespace, () => client.findBaseline(screenOf(id, branch)))).baseline;

  /** Keeps a screen of one colour: as the first baseline, or as a change from the present one. */
  async function capture(id: string, colour: string, branch = '', isFirst = false) {
    const image = await picture(colour);
    const baselineId = isFirst ? undefined : (await find(id, branch))?.id;
    const change = baselineId
      ? { baselineId, diff: image, differenceJson: '{"ratio":1,"regions":[]}', signature: colour }
      : undefined;
    const kept = { screen: screenOf(id, branch), image, threshold: 0, change };
    return (await inNamespace(namespace, () => client.keepCapture(kept))).id;
  }

  const baselinesOf = async (id: string) =>
    (await api.get(`/ui-visual/baselines?uiTestId=${id}`)).baselines;
  const folder = services.stores.folder.path('blobs', namespace, 'baselines');
  return {
    api,
    find,
    capture,
    baselinesOf,
    save: async () => (await api.post('/ui-tests', { name: 'Shop', steps: [] })).id,
    statusesOf: async (id: string) => (await baselinesOf(id)).map(({ status }) => status),
    storedImages: () =>
      (existsSync(folder) ? readdirSync(folder, { recursive: true }) : []).filter(
        (name) => name.length > 60,
      ).length,
  };
}

test('of two runs that find no baseline, one records it, and another namespace has none', async () => {
  const { save, capture, statusesOf, find } = team('first');
  const id = await save();
  const kept = await Promise.all(['red', 'blue'].map((colour) => capture(id, colour, '', true)));
  expect(kept.filter(Boolean)).toEqual([(await find(id))!.id]);
  expect(await statusesOf(id)).toEqual(['active']);
  expect(await team('stranger').find(id)).toBeUndefined();
});

test('a change waits for review once, a newer one replaces it, and a rejected one stays rejected', async () => {
  const { api, save, capture, find, statusesOf } = team('pending');
  const id = await save();
  const first = await capture(id, 'red');
  expect(await capture(id, 'green')).toBe(await capture(id, 'green'));
  const blue = await capture(id, 'blue');
  expect(await statusesOf(id)).toEqual(['pending', 'superseded', 'active']);
  expect(await find(id)).toMatchObject({ id: first, hasPending: true });

  await api.post('/ui-visual/decisions', { action: 'reject', ids: [blue] });
  expect(await capture(id, 'blue')).toBe(blue);
  expect((await api.get('/ui-visual/changes')).changes).toEqual([]);
  expect(await find(id)).toMatchObject({ id: first, hasPending: false });
});

test("a branch's approval leaves the default branch alone until it is promoted, and that can be undone", async () => {
  const { api, save, capture, find } = team('branches');
  const ids = [await save(), await save()];
  const activeOn = (branch: string) =>
    Promise.all(ids.map(async (id) => (await find(id, branch))!.id));
  const before = await Promise.all(ids.map((id) => capture(id, 'red')));
  const changed = await Promise.all(ids.map((id) => capture(id, 'green', 'sale')));
  expect((await api.get('/ui-visual/changes?branch=sale')).changes).toMatchObject([
    { baselines: [{}, {}] },
  ]);

  const approval = { action: 'approve', ids: changed };
  expect(
    (await (await api.as('viewer')).call('POST', '/ui-visual/decisions', approval)).status,
  ).toBe(403);
  await api.post('/ui-visual/decisions', approval);
  expect([await activeOn('sale'), await activeOn('')]).toEqual([changed, before]);

  const { decision } = await api.post('/ui-visual/promote', { branch: 'sale' });
  expect((await find(ids[0]))!.image).toEqual(
    (await api.call('GET', `/ui-visual/baselines/${changed[0]}/image`)).bytes,
  );
  await api.post(`/ui-visual/decisions/${decision.id}/undo`, {});
  expect([await activeOn('sale'), await activeOn('')]).toEqual([changed, before]);
});

test('an image is reclaimed only when nothing refers to it, and a deleted test closes its baselines', async () => {
  const { api, save, capture, baselinesOf, statusesOf, storedImages } = team('reclaiming');
  const [one, twin, other] = [await save(), await save(), await save()];
  const [first, , blue] = [
    await capture(one, 'red'),
    await capture(twin, 'red'),
    await capture(other, 'blue'),
  ];
  expect(storedImages()).toBe(2);

  for (const id of [first, blue]) await api.delete(`/ui-visual/baselines/${id}`);
  await expect.poll(storedImages).toBe(1);
  const [second] = await baselinesOf(twin);
  expect((await api.call('GET', second.imageUrl)).status).toBe(200);

  await api.delete(`/ui-tests/${twin}`);
  expect(await baselinesOf(twin)).toEqual([]);
  await api.post(`/ui-tests/${twin}/restore`, {});
  expect(await statusesOf(twin)).toEqual(['active']);
  await api.delete(`/ui-tests/${twin}`);
  const age = `UPDATE baselines.baselines SET "closedAt" = now() - interval '31 days' WHERE "closedAt" IS NOT NULL`;
  await expect.poll(() => services.sql(age).then(storedImages)).toBe(0);
});

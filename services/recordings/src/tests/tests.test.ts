import { startServices } from '@matinee/testing';
import { afterAll, expect, test } from 'vitest';
import { recordingsService } from '../index.ts';

const { api, dispose } = await startServices([recordingsService]);
afterAll(dispose);

const steps = [{ type: 'goto', url: '/' }];
const namesAt = async (query: string) =>
  (await api.get(`/ui-tests?${query}`)).tests.map(({ name }) => name);

test('a test reads back as it was written, and each change is a version', async () => {
  const written = {
    name: 'Versions',
    vars: { z: 'a\0b', a: '\ud83d' },
    steps: [{ type: 'press', key: 'Enter' }],
  };
  const created = await api.post('/ui-tests', written);
  const path = `/ui-tests/${created.id}`;
  expect(await api.get(path)).toMatchObject({ ...written, version: 1 });
  expect(Object.keys((await api.get(path)).vars)).toEqual(['z', 'a']);

  expect(await api.put(path, created)).toMatchObject({ version: 1 });
  expect(await api.put(path, { ...created, name: 'Renamed', steps })).toMatchObject({ version: 2 });
  expect(await api.get(`${path}?version=1`)).toMatchObject(written);
  expect((await api.get(`${path}/versions`)).versions).toMatchObject([
    { version: 2, isDefault: true, createdBy: 'Admin' },
    { version: 1, isDefault: false },
  ]);

  expect(await api.patch(path, { version: 1 })).toMatchObject({
    name: 'Versions',
    version: 1,
    latestVersion: 2,
  });
  expect(await namesAt('search=versions')).toEqual(['Versions']);
  expect((await api.call('GET', `${path}?version=3`)).status).toBe(404);
});

test('a number is taken where text is wanted, as it is in a file', async () => {
  const saved = await api.post('/ui-tests', {
    name: 'Numbers',
    vars: { seats: 35 },
    steps: [{ type: 'select', target: 'Day', value: [1, true], timeoutMs: 500 }],
  });
  expect(saved).toMatchObject({
    vars: { seats: '35' },
    steps: [{ value: ['1', 'true'], timeoutMs: 500 }],
  });
});

test('of two people who save the same version, the second is told', async () => {
  const read = await api.post('/ui-tests', { name: 'Shared', steps });
  const saves = await Promise.all(
    ['One', 'Two'].map((name) => api.call('PUT', `/ui-tests/${read.id}`, { ...read, name })),
  );
  const [winner, loser] = saves.toSorted((a, b) => a.status - b.status);
  expect(loser).toMatchObject({
    status: 409,
    body: { code: 'changed_meanwhile', error: expect.stringContaining('Admin saved version 2') },
  });
  expect(await api.get(`/ui-tests/${read.id}`)).toEqual(winner.body);
});

test('a deleted test is gone until it is restored', async () => {
  const { id } = await api.post('/ui-tests', { name: 'Doomed', steps });
  await api.delete(`/ui-tests/${id}`);
  for (const method of ['GET', 'DELETE'])
    expect((await api.call(method, `/ui-tests/${id}`)).status).toBe(404);
  expect([await namesAt('search=doomed'), await namesAt('deleted=true')]).toEqual([[], ['Doomed']]);
  await api.post(`/ui-tests/${id}/restore`);
  expect(await namesAt('search=doomed')).toEqual(['Doomed']);
});

test('a bad test is refused with its path and the nearest valid name', async () => {
  const { status, body } = await api.call('POST', '/ui-tests', {
    name: 'Bad',
    steps: [...steps, { type: 'clik', target: 'Save' }],
  });
  expect(status).toBe(400);
  expect(body).toMatchObject({
    error: 'steps[1].type: unknown type "clik". Did you mean "click"?',
    code: 'invalid_input',
    problems: [{ path: ['steps', 1, 'type'] }],
  });
  expect(
    (
      await api.call('POST', '/ui-tests', {
        name: 'Bad',
        steps: [{ type: 'back', onlyIf: 'none' }],
      })
    ).status,
  ).toBe(400);
});

test('tests are found by folder, tag and words, in any alphabet', async () => {
  await api.post('/ui-tests', { name: 'Ärger 100%', folder: 'Shop/Cart', tags: ['smoke'], steps });
  await api.post('/ui-tests', { name: 'Home 1000', folder: 'Shop', steps });
  await api.post('/ui-tests', { name: 'Lookalike', folder: 'Shopping', steps });
  expect(await namesAt('folder=Shop')).toEqual(['Home 1000', 'Ärger 100%']);
  for (const query of ['tag=smoke', 'search=%C3%A4rger', 'search=100%25'])
    expect(await namesAt(query)).toEqual(['Ärger 100%']);

  await api.post('/ui-tests/move-folder', { from: 'Shop', to: 'Store' });
  const { folders, tags } = await api.get('/ui-tests/groups');
  expect(folders.map(({ name }) => name)).toEqual(['', 'Shopping', 'Store', 'Store/Cart']);
  expect(tags).toEqual([{ name: 'smoke', tests: 1 }]);
});

test.each(['name', 'updated'])(
  'pages by %s give each test once, while others are deleted',
  async (sort) => {
    const created = await Promise.all(
      Array.from({ length: 7 }, () => api.post('/ui-tests', { name: 'Same', folder: sort, steps })),
    );
    const seen = [];
    for (let cursor = ''; cursor !== null;) {
      const page = await api.get(
        `/ui-tests?folder=${sort}&sort=${sort}&limit=3${cursor && `&cursor=${cursor}`}`,
      );
      seen.push(...page.tests.map(({ id }) => id));
      await api.delete(`/ui-tests/${page.tests.at(-1).id}`);
      cursor = page.nextCursor;
    }
    expect(seen).toHaveLength(7);
    expect(new Set(seen)).toEqual(new Set(created.map(({ id }) => id)));
  },
);

test('a test exports as YAML, and with its sub-flows as code', async () => {
  const subflow = await api.post('/ui-tests', { name: 'Open the shop', steps });
  const { id } = await api.post('/ui-tests', {
    name: 'Buy',
    steps: [{ type: 'use', test: subflow.id }],
  });
  expect(await api.get(`/ui-tests/${subflow.id}/export?format=yaml`)).toBe(
    'name: Open the shop\nsteps:\n  - { type: goto, url: / }\n',
  );
  expect(await api.get(`/ui-tests/${id}/export?format=playwright`)).toContain('goto(');
  expect((await api.call('GET', `/ui-tests/${id}/export?format=appium`)).status).toBe(400);
});

test('an import gives the tests in a file and what was left out, and saves nothing', async () => {
  const recorded = [{ type: 'navigate', url: 'https://shop.test/' }, { type: 'customStep' }];
  const file = Buffer.from(JSON.stringify({ title: 'Imported', steps: recorded }), 'utf8');
  const path = '/ui-tests/import?name=shop.json';
  expect(await api.post(path, file)).toMatchObject({
    tests: [
      {
        test: { name: 'Imported', steps: [...steps, { type: 'needsReview' }] },
        leftOut: [{ where: 'step 2', what: 'customStep {}', why: 'No step does this' }],
      },
    ],
  });
  expect(await namesAt('')).not.toContain('Imported');
  expect(await api.call('POST', path, Buffer.from('{"steps":[]}'))).toMatchObject({
    status: 400,
    body: { error: expect.stringContaining('title: is required') },
  });
  expect((await (await api.as('viewer')).call('POST', path, file)).status).toBe(403);
});

import { baselinesService } from '@matinee/baselines-service';
import { companionService } from '@matinee/companion-service';
import { gridService } from '@matinee/grid-service';
import { recordingsService } from '@matinee/recordings-service';
import { sessionsService } from '@matinee/sessions-service';
import { startServices } from '@matinee/testing';
import { afterAll, expect, test } from 'vitest';
import { runsService } from '../index.ts';

const { api, dispose } = await startServices([
  gridService,
  recordingsService,
  sessionsService,
  baselinesService,
  companionService,
  runsService,
]);
afterAll(dispose);

const steps = [{ type: 'goto', url: '/' }];

test("a deleted test can't be run", async () => {
  const { id } = await api.post('/ui-tests', { name: 'Doomed', steps });
  await api.delete(`/ui-tests/${id}`);
  expect((await api.call('POST', `/ui-tests/${id}/run`)).status).toBe(404);
});

test('a run is refused before it is queued when something that it needs is missing', async () => {
  const refusal = async (test_: object, settings = {}) => {
    const { id } = await api.post('/ui-tests', { name: 'Needy', steps, ...test_ });
    const { status, body } = await api.call('POST', `/ui-tests/${id}/run`, settings);
    return `${status} ${body.error}`;
  };
  await api.put('/secrets/PASSWORD', { value: 'a-long-password' });
  await api.put('/environments/staging', {});
  expect(await refusal({ vars: { user: 'a' }, steps: [{ type: 'type', value: '{{usr}}' }] })).toBe(
    '400 "Needy": steps[0]: unknown variable {{usr}}. Did you mean "user"?',
  );
  expect(await refusal({ steps: [{ type: 'type', value: '{{secret.PASWORD}}' }] })).toBe(
    '400 There is no secret named PASWORD. Did you mean "PASSWORD"?',
  );
  expect(await refusal({}, { environment: 'stagin' })).toContain('Did you mean "staging"?');
  expect(await refusal({}, { storageStateId: 'gone' })).toBe(
    '400 saved sign-in state "gone" not found or expired',
  );
  expect(await refusal({}, { networkRules: [{ urlPattern: '/(/', action: 'block' }] })).toMatch(
    /^400 networkRules\[0\]\.urlPattern/,
  );
  expect(
    await refusal({ steps: [{ type: 'upload', target: 'File', files: ['/etc/hostname'] }] }),
  ).toContain("can't read files by path");
  expect(await refusal({ rows: 'rows.csv' })).toContain("can't read files by path");

  const first = await api.post('/ui-tests', { name: 'First', steps });
  const second = await api.post('/ui-tests', {
    name: 'Second',
    steps: [{ type: 'use', test: first.id }],
  });
  await api.put(`/ui-tests/${first.id}`, {
    name: 'First',
    steps: [{ type: 'use', test: second.id }],
  });
  expect((await api.call('POST', `/ui-tests/${first.id}/run`)).body.error).toBe(
    'sub-flows use each other in a cycle: "First" → "Second" → "First"',
  );
  expect((await api.get('/runner-tasks')).runs).toEqual([]);
});

import type { Api } from '@matinee/testing/api';
import { expect } from 'vitest';

/** Records a flow in a live browser, saves it, replays it through the queue and exports it. */
export async function expectMainJob(api: Api, appUrl: string) {
  const { runners } = await api.get('/runners?capability=ui-test');
  expect(runners).toMatchObject([
    { id: expect.any(String), name: expect.any(String), slots: 2, busy: 0 },
  ]);

  const session = await api.post('/live-sessions', {
    platform: 'web',
    browser: 'chromium',
    startUrl: `${appUrl}/`,
    record: true,
    viewport: '800x600',
  });
  expect(session).toMatchObject({
    platform: 'web',
    record: true,
    signalPath: expect.stringContaining(session.sessionId),
  });
  const path = `/live-sessions/${session.sessionId}`;

  const { elements } = await api.post(`${path}/inspect`, {});
  expect(elements).toContainEqual(
    expect.objectContaining({ text: 'Sign in', clickable: true, selector: expect.any(String) }),
  );
  const field = elements.find(({ text }) => text === 'Username');

  await api.post(`${path}/action`, {
    action: 'fill',
    x: (field.x1 + field.x2) / 2,
    y: (field.y1 + field.y2) / 2,
    value: 'Alice',
    record: true,
  });
  await api.post(`${path}/action`, { action: 'tap-element', match: 'Sign in', record: true });

  const assertion = { action: 'assert', assert: 'assertText', match: '#msg', record: true };
  expect(
    await api.post(`${path}/action`, { ...assertion, value: 'Welcome, Alice' }),
  ).toHaveProperty('action');
  const wrong = await api.call('POST', `${path}/action`, {
    ...assertion,
    value: 'Welcome, Bob',
    timeoutMs: 500,
  });
  expect(wrong).toMatchObject({
    status: 422,
    body: { error: expect.stringMatching(/Welcome, Bob.*Welcome, Alice/s) },
  });

  const saved = await api.post(`${path}/save`, { name: 'Login flow' });
  expect(saved).toMatchObject({ name: 'Login flow', actions: 4 });
  expect(await api.delete(path)).toMatchObject({ status: 'ended' });

  const { taskId, statusPath } = await api.post(`/ui-tests/${saved.uiTestId}/run`, {});
  expect(statusPath).toBe(`/api/v1/runner-tasks/${taskId}`);
  const result = await api.verdict(taskId);
  expect(result).toMatchObject({
    id: taskId,
    name: 'Login flow',
    status: 'passed',
    engine: 'chromium',
  });
  expect(result.resultData.extras.steps.map(({ type, status }) => `${type} ${status}`)).toEqual([
    'goto passed',
    'fill passed',
    'click passed',
    'assertText passed',
  ]);

  const code = await api.get(`/ui-tests/${saved.uiTestId}/export?format=playwright`);
  expect(code).toContain("from '@playwright/test'");
  expect(code).toContain("page.getByTestId('user')");
  expect(code).toContain("toContainText('Welcome, Alice'");

  return { uiTestId: saved.uiTestId, result };
}

import { identityHeader } from '@matinee/service-kit';
import { type Api, apiAt } from '@matinee/testing/api';
import { password, peopleOf } from '@matinee/testing/people';
import { expect, test } from 'vitest';
import { startGateway } from '../test/gateway.ts';

const { api, url, sql, signer, forwarded } = await startGateway();
const { visitor, invite, join, signIn } = peopleOf(() => api);
for (const name of ['other', 'payments']) await api.post('/namespaces', { name });

test("a service gets the caller's signed identity, and neither a token nor a forged identity", async () => {
  const editor = await api.as('editor');
  const headers = {
    authorization: `Bearer ${editor.token}`,
    cookie: 'a=b',
    [identityHeader]: 'forged',
  };
  await fetch(`${url}/api/v1/runner-tasks`, { headers });
  const sent = forwarded.at(-1)!.headers;
  expect([sent.authorization, sent.cookie]).toEqual([undefined, undefined]);
  expect(await signer.verify(sent[identityHeader], 'http')).toMatchObject({
    role: 'editor',
    namespace: 'default',
  });
});

test('a request without the right reaches no service', async () => {
  const before = forwarded.length;
  const [stranger, viewer] = [apiAt(url, 'mat_unknown'), await api.as('viewer')];
  expect((await stranger.call('GET', '/runner-tasks')).status).toBe(401);
  expect((await viewer.call('POST', '/live-sessions', {})).status).toBe(403);
  expect((await viewer.call('GET', '/runner-tasks?namespace=other')).status).toBe(403);
  expect(forwarded).toHaveLength(before);
});

test("passwords are hashed slowly, guesses are limited, and a link alone opens nobody's account", async () => {
  const { email } = await join('bea');
  const [{ passwordHash }] = await sql('SELECT * FROM gateway.users WHERE email = $1', [email]);
  expect(passwordHash).toMatch(/^\$argon2id\$v=19\$m=65536,t=3/);
  const { code } = await invite('bea', 'viewer', 'payments');
  const takeover = { code, name: 'Someone else', password: 'the password of another' };
  expect((await visitor().call('POST', '/auth/invitation/accept', takeover)).status).toBe(401);
  const weak = { code: (await invite('weak')).code, name: 'Weak', password: 'short' };
  expect((await visitor().call('POST', '/auth/invitation/accept', weak)).error).toBe(
    'password: needs at least 12 characters',
  );

  expect(await signIn('nobody@example.com', password)).toEqual(await signIn(email, 'wrong'));
  const guesses = await Promise.all(Array.from({ length: 10 }, () => signIn(email, 'wrong')));
  expect(guesses.filter(({ status }) => status === 429)).toHaveLength(2);
  expect(await signIn(email, password)).toMatchObject({ status: 429, code: 'too_many_attempts' });
});

test('bad requests get an error that names the cause', async () => {
  const refusal = async (...request: Parameters<Api['call']>) => {
    const { status, body } = await api.call(...request);
    return `${status} ${body.code}: ${body.error}`;
  };
  expect(await refusal('POST', '/ui-tests', Buffer.from('{"name":'))).toMatch(
    /^400 invalid_input: The body is not valid JSON/,
  );
  const longId = '{"name":"A","steps":[{"type":"request","url":"/a","json":1234567890123456789}]}';
  expect(await refusal('POST', '/ui-tests', Buffer.from(longId))).toContain(
    '400 invalid_input: In the body, 1234567890123456789 would become 1234567890123456800',
  );
  expect(await refusal('POST', '/ui-tests')).toMatch(/^400 invalid_input: name: is required/);
  expect(await refusal('POST', '/ui-tests', Buffer.alloc(6 * 2 ** 20))).toBe(
    '413 too_large: The body is over the limit of 5 MB',
  );
  expect(await refusal('POST', '/ui-tests', { name: 'a\0b', steps: [] })).toMatch(/^400 .*NUL/);
  expect(await refusal('GET', '/ui-tests?cursor=nonsense')).toMatch(/^400 invalid_input: cursor/);
  expect(await refusal('GET', '/ui-tests?limit=0')).toMatch(/^400 invalid_input: limit/);
  expect(await refusal('GET', `/ui-tests?cursor=${'a'.repeat(17_000)}`)).toMatch(/^431 too_large/);
  expect(await refusal('GET', '/nothing')).toMatch(/^404 not_found/);
  expect(await refusal('POST', '/namespaces', { name: '../up' })).toMatch(/^400/);
  expect(await refusal('POST', '/namespaces', { name: 'Other' })).toMatch(/^409 exists/);
});

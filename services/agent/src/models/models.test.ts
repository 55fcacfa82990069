import { readFileSync } from 'node:fs';
import { Bus, inNamespace, Log } from '@matinee/service-kit';
import { describe, expect, test, vi } from 'vitest';
import { z } from 'zod';
import { useAgent } from '../../test/agent.ts';
import { call, finish } from '../../test/answers.ts';
import { faultsAgainst, pairingFaults } from '../../test/model-server.ts';
import { endingFor } from '../conversations/endings.ts';
import { Transcript } from '../conversations/transcript.ts';
import { Database } from '../database.ts';
import { agentService } from '../index.ts';
import { Loop, tool } from '../loop/loop.ts';
import { SecretMask } from '../loop/secret-mask.ts';
import { Models } from './models.ts';
import { Profiles } from './profiles.ts';

vi.stubEnv('OPENAI_API_KEY', 'from-the-environment');
const services = await useAgent();
const { api, model } = services;
const apiKey = 'sk-the-key-of-the-model';
const profile = `/ai/profiles/${(await api.post('/ai/profiles', { ...model.profile, apiKey })).id}`;

const change = (fields = {}) => api.put(profile, { ...model.profile, ...fields });
const check = () => api.post(`${profile}/check`);

test('the scripted server finds an unpaired call, and a field that the API lacks', () => {
  const asked = { role: 'assistant', tool_calls: [{ id: 'a' }] };
  expect(pairingFaults([asked, { role: 'user' }, { role: 'tool', tool_call_id: 'a' }])).toEqual([
    'The call a has no result',
    'The result a answers no open call',
  ]);
  const good = { model: 'm', messages: [{ role: 'user', content: 'Hello' }] };
  const faultsIn = (request: object) =>
    faultsAgainst('CreateChatCompletionRequest', request).length;
  expect([faultsIn(good), faultsIn({ ...good, streem: true })]).toEqual([0, faultsIn({})]);
});

test('a key is never seen again, and is not sent to another endpoint', async () => {
  const stored = await services.sql(`SELECT encode(sealed, 'escape') FROM agent.profiles`);
  expect(JSON.stringify([await api.get('/ai/profiles'), stored])).not.toContain(apiKey);
  const baseUrl = `${model.profile.baseUrl}/other`;
  const moved = await api.call('PUT', profile, { ...model.profile, baseUrl });
  expect(moved.body.error).toContain('give the key again');
});

describe('a reply', () => {
  test.each([
    [{ refusal: 'I will not.' }, 'refused: I will not.'],
    [{ text: 'rea', ending: 'length' }, 'cut off at the limit'],
    [{ text: 'rea', ending: null }, 'cut off before its end'],
    [{ text: 'rea', ending: 'reset' }, 'gave no whole reply'],
    [{ text: 'rea', ending: 'content_filter' }, 'content filter'],
    [{}, 'empty reply'],
    [{ raw: 'data: {"choices": [\n\n' }, 'not JSON'],
    [{ raw: '<html>Sign in to the proxy</html>' }, 'cut off before its end'],
    [{ status: 401, text: `Wrong key ${apiKey}` }, 'answered 401 Wrong key [redacted]'],
  ])('%j is an error', async (answer, error) => {
    model.script(answer);
    expect(await check()).toEqual({ answers: false, error: expect.stringContaining(error) });
  });

  test('of 429 is waited out for as long as it asks, but not for ever', async () => {
    await change();
    const busy = (ms: string) => ({ status: 429, headers: { 'retry-after-ms': ms } });
    model.script(busy('700'), { text: 'ready' });
    expect(await check()).toMatchObject({ answers: true });
    expect(model.requests[1].at - model.requests[0].at).toBeGreaterThan(650);
    model.script(...Array.from({ length: 5 }, () => busy('1')));
    expect((await check()).error).toContain('over its rate limit');
  });

  test('that redirects is not followed', async () => {
    model.script({ status: 307, headers: { location: `${model.profile.baseUrl}/moved` } });
    expect((await check()).error).toContain('answered 307');
    expect(model.requests).toHaveLength(1);
  });
});

test("a model gets no key from the server's environment, and no key is logged", async () => {
  await change({ apiKey: '' });
  model.script({ text: 'ready' });
  await check();
  expect(model.requests[0].authorization).toBe('Bearer none');
  expect(readFileSync(services.env.MATINEE_LOG_FILE, 'utf8')).not.toContain(apiKey);
});

test.each([
  ['a cut reply', {}, [{ ...finish(), ending: 'length' }], 'cut off'],
  [
    'malformed calls',
    {},
    [call('pass'), call('finish'), { calls: [['finish', '{"verd']] }],
    '3 malformed',
  ],
  ['too many requests', { maxSteps: 1 }, [call('snapshot')], 'budget of 1 requests'],
  [
    'too many tokens',
    { maxTokens: 100 },
    [{ ...call('logs'), noUsage: true }],
    'budget of 100 tokens',
  ],
])('a task is broken by %s', async (_what, budget, turns, error) => {
  await change(budget);
  model.script(...turns);
  const get = (type) => services.get(agentService, type);
  const tools = ['snapshot', 'logs'].map((name) =>
    tool(name, name, z.object({}), () => ({ text: 'Nothing' })),
  );
  const finishing = tool('finish', 'Ends it', z.object({ verdict: z.string() }), () => ({
    text: 'Ended',
    outcome: { status: 'passed' },
  }));

  const ending = await inNamespace('default', async () => {
    const data = {
      kind: 'markdown',
      name: 'A task',
      status: 'running',
      request: '{}',
      createdBy: 'Ada',
    };
    const loop = new Loop({
      models: get(Models),
      profile: await get(Profiles).choose(),
      transcript: new Transcript(
        await get(Database).conversation.create({ data }),
        get(Database),
        get(Bus),
      ),
      mask: new SecretMask({}),
      signal: new AbortController().signal,
    });
    await loop.tell('user', 'Order tea', 'prompt');
    return loop.run([...tools, finishing]).catch((thrown) => endingFor(thrown, get(Log)));
  });
  expect(ending).toEqual({ status: 'broken', error: expect.stringContaining(error) });
});

// Plans with a browser, triage, TLS or a killed process. The runs service's own tests have the rest.
import { createHmac } from 'node:crypto';
import { unzipSync } from 'fflate';
import { Pool } from 'pg';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { serveHooks } from '../../services/runs/test/receivers.ts';
import { serveApp, waitAtGate } from '../platform/support/app.ts';
import { matinee } from '../platform/support/processes.ts';
import { launchService, startSeparateServices } from '../platform/support/separate-services.ts';
import { certificateForLocalhost, serveMail } from './secure-receivers.ts';
import { fail, pages, session, soon, statuses, visit, yearly } from './support.ts';

const secret = 'a-secret-for-these-tests';

let platform, api, app, hooks, secureHooks, mail, replica, runner, database;

async function startReplica() {
  replica = launchService('runs', platform.env);
  await replica.printed(/"Listening"/);
}

beforeAll(async () => {
  const { key, cert, trusted } = await certificateForLocalhost();
  [app, hooks, secureHooks, mail] = await Promise.all([
    serveApp(pages),
    serveHooks(),
    serveHooks({ key, cert }),
    serveMail({ key, cert }),
  ]);
  platform = await startSeparateServices({
    NODE_EXTRA_CA_CERTS: trusted,
    MATINEE_SMTP_URL: mail.url,
    MATINEE_SMTP_FROM: 'Matinee <matinee@example.com>',
    MATINEE_PUBLIC_URL: 'https://matinee.example.com',
  });
  ({ api } = platform);
  database = new Pool({ connectionString: platform.env.MATINEE_DATABASE_URL });
  // One slot, so that the order of the runs shows.
  runner = matinee(['runner', '--url', api.url, '--slots', '1'], { MATINEE_TOKEN: api.token });
  await startReplica();
}, 120_000);

afterAll(async () => {
  await Promise.all([runner?.stop(), replica?.stop('SIGKILL'), database?.end()]);
  await platform?.dispose();
  for (const server of [app, hooks, secureHooks, mail]) server?.close();
});

const sql = async (query: string, values?: unknown[]) => (await database.query(query, values)).rows;
const save = async (name: string, steps: object[], more = {}) =>
  (await api.post('/ui-tests', { name, baseUrl: app.url, steps, ...more })).id;
const plan = (name: string, fields: object) =>
  api.post('/plans', { name, recordVideo: false, ...fields });
const start = async ({ name }, body = {}) =>
  (await api.post(`/plans/${encodeURIComponent(name)}/run`, body)).taskId;
const cookiesAt = (url: string) =>
  app.requests.filter((request) => request.url === url).map(({ headers }) => headers.cookie);
const channel = (fields: object) =>
  api.post('/notifications/channels', { name: 'A channel', ...fields });
const logOf = async ({ id }) =>
  (await api.get(`/notifications/deliveries?channelId=${id}`)).deliveries;
const historyOf = async ({ id }) => (await api.get(`/plans/${id}/runs`)).runs;
const makeDue = ({ id }) =>
  sql(`UPDATE runs.plans SET "nextRunAt" = now() - interval '3 years' WHERE id = $1`, [id]);

async function finish(taskId: string) {
  const batch = await api.verdict(taskId);
  await expect
    .poll(async () => (await api.get(`/plan-runs/${taskId}`)).finishedAt, soon)
    .toBeDefined();
  return batch;
}

describe('a plan', { timeout: 120_000 }, () => {
  test('runs what its folders, tags and ids select now, across viewports and environments', async () => {
    for (const name of ['eu', 'us'])
      await api.put(`/environments/${name}`, { vars: { site: name } });
    const own = { vars: { site: 'none' }, folder: 'Matrix' };
    const report = {
      type: 'evaluate',
      script: `fetch('/seen?' + vars.site + innerWidth, { method: 'POST', body: localStorage.token.length }).then((reply) => reply.text())`,
    };
    const about = {
      priority: 'high',
      owner: 'Shop team',
      links: [{ url: 'https://example.com/1' }],
    };
    const saved = await plan('Shop / matrix', {
      tests: { folders: ['Matrix'], tags: ['matrix'] },
      setup: await save('Sign in', [visit('/sign-in?{{site}}')], own),
      teardown: await save('Tidy', [visit('/quiet?tidy-{{site}}')], own),
      viewports: ['400x700', '900x700'],
      environments: ['eu', 'us'],
    });
    expect((await api.call('POST', `/plans/${saved.id}/run`, {})).body.error).toBe(
      'The plan "Shop / matrix" finds no tests to run',
    );
    await save('Look', [visit('/quiet'), report], {
      ...own,
      ...about,
      folder: 'Matrix/Deep',
      tags: ['matrix'],
    });
    await save('Beside', [fail], { folder: 'Matrix 2' });

    const batch = await finish(
      await start(saved, { branch: 'main', commit: 'abc', recordTrace: true }),
    );
    expect(batch).toMatchObject({
      name: saved.name,
      status: 'passed',
      blocks: false,
      counts: { passed: 8 },
    });
    for (const site of ['eu', 'us']) {
      expect(app.visits(`/sign-in?${site}`)).toBe(1);
      for (const url of [`/seen?${site}400`, `/seen?${site}900`, `/quiet?tidy-${site}`])
        expect(cookiesAt(url)).toEqual([`${session}-${site}`]);
    }
    expect(app.requests.find(({ url }) => url === '/seen?us900').body).toBe('12');
    const look = batch.runs.find(({ part }) => part === 'test');
    expect(look).toMatchObject({ about, environment: 'eu', viewport: '400x700', commit: 'abc' });
    expect(JSON.stringify(batch)).not.toContain(session);
    for (const { artifacts } of [batch.runs[0], look]) {
      const { bytes } = await api.call(
        'GET',
        artifacts.find(({ name }) => name === 'trace.zip').url,
      );
      const trace = Buffer.concat(Object.values(unzipSync(bytes))).toString();
      expect(trace).not.toMatch(/kept-from-every-result-eu|stored-token/);
    }
    expect(await sql('SELECT FROM runs.plan_sign_ins')).toEqual([]);
    expect((await api.get('/ui-tests?priority=high')).tests).toMatchObject([
      { name: 'Look', owner: 'Shop team' },
    ]);

    const again = await finish((await api.post(`/runner-tasks/${look.id}/again`, {})).taskId);
    expect(again.runs.map(({ part }) => part)).toEqual(['setup', 'test', 'teardown']);
    expect(cookiesAt('/seen?eu400')).toEqual([`${session}-eu`, `${session}-eu`]);
  });

  test('breaks its tests when the setup fails, whatever is in quarantine, and triage spares them', async () => {
    const [setup, id] = [
      await save('Bad setup', [visit('/quiet'), fail]),
      await save('Spared', [visit('/never')]),
    ];
    const expiresAt = new Date(Date.now() + 86_400_000).toISOString();
    for (const one of [setup, id])
      await api.put(`/ui-tests/${one}/quarantine`, { owner: 'QA', expiresAt });
    const teardown = await save('Tidy', [visit('/quiet')]);
    const batch = await finish(
      await start(
        await plan('Bad setup', { tests: { ids: [id] }, setup, teardown, failFast: true }),
      ),
    );

    expect(statuses(batch)).toEqual({ 'Bad setup': 'failed', Spared: 'broken', Tidy: 'passed' });
    expect(batch.blocks).toBe(true);
    expect(batch.runs[1].error).toContain(`The plan's setup "Bad setup" didn't pass`);
    expect(app.visits('/never')).toBe(0);
    const { tests } = await api.get('/ui-tests/triage');
    expect(tests.find(({ uiTestId }) => uiTestId === setup).failRate).toBe(1);
    expect(tests.find(({ uiTestId }) => uiTestId === id)?.failRate ?? 0).toBe(0);
  });

  test('runs its teardown after a cancel and the death of both replicas', async () => {
    const saved = await plan('Cancelled', {
      setup: await save('Sign in', [visit('/sign-in?cancel')]),
      tests: {
        ids: [await save('Stuck', [waitAtGate('stuck')], { after: [waitAtGate('after')] })],
      },
      teardown: await save('Tidy', [visit('/quiet?cancelled')]),
    });
    const taskId = await start(saved);
    await expect.poll(() => app.visits('/gate/stuck'), soon).toBe(1);
    const [{ sealed }] = await sql('SELECT sealed FROM runs.plan_sign_ins');
    expect(sealed.includes(session)).toBe(false);
    expect(await api.post(`/runner-tasks/${taskId}/cancel`)).toMatchObject({
      status: 'running',
      blocks: true,
    });

    await Promise.all([platform.services.runs.stop('SIGKILL'), replica.stop('SIGKILL')]);
    for (const gate of ['stuck', 'after']) app.open(gate);
    await Promise.all([platform.start('runs'), startReplica()]);
    const batch = await finish(taskId);
    expect(batch.runs.at(-1)).toMatchObject({ part: 'teardown', status: 'passed' });
    expect(batch).toMatchObject({ status: 'cancelled', blocks: true });
    expect(cookiesAt('/quiet?cancelled')).toEqual([`${session}-cancel`]);
    expect(await sql('SELECT FROM runs.plan_sign_ins')).toEqual([]);
  });
});

describe('a schedule', { timeout: 120_000 }, () => {
  test('fires once on two replicas, signs in once, tears down after a failure, and notifies once', async () => {
    const name = '=1+1 <script> <!channel>\r\nBcc: else@example.com';
    const saved = await plan(name, {
      setup: await save('Sign in', [visit('/sign-in?nightly')]),
      tests: {
        ids: [
          await save(name, [visit('/quiet'), fail]),
          await save('Slow', [waitAtGate('nightly')]),
        ],
      },
      teardown: await save('Tidy', [visit('/quiet?nightly')]),
      schedule: yearly,
    });
    const planIds = [saved.id];
    const channels = [
      await channel({ kind: 'webhook', url: `${hooks.url}/nightly`, secret, planIds }),
      await channel({ kind: 'slack', url: `${secureHooks.url}/slack-token`, planIds }),
      await channel({ kind: 'email', recipients: ['qa@example.com'], planIds }),
    ];

    // While the row is locked, both replicas find it due and get as far as claiming it.
    const lock = await database.connect();
    await lock.query('BEGIN; LOCK runs.batches');
    await makeDue(saved);
    const waiting = `SELECT FROM pg_locks WHERE NOT granted AND relation = 'runs.batches'::regclass AND mode = 'RowExclusiveLock'`;
    await expect.poll(async () => (await sql(waiting)).length, soon).toBe(2);
    await lock.query('COMMIT');
    lock.release();

    await expect.poll(() => app.visits('/gate/nightly'), soon).toBe(1);
    await makeDue(saved);
    await expect
      .poll(async () => (await api.get(`/plans/${saved.id}`)).skippedAt, soon)
      .toBeDefined();
    app.open('nightly');
    const batch = await finish((await historyOf(saved))[0].taskId);
    for (const one of channels)
      await expect
        .poll(() => logOf(one), soon)
        .toMatchObject([{ status: 'delivered', attempts: 1 }]);

    expect(await historyOf(saved)).toMatchObject([{ trigger: 'schedule', status: 'failed' }]);
    expect((await api.get(`/plans/${saved.id}`)).nextRunAt).toBe(saved.nextRunAt);
    expect(batch.counts).toEqual({ passed: 3, failed: 1 });
    expect([app.visits('/sign-in?nightly'), app.visits('/quiet?nightly')]).toEqual([1, 1]);
    const all = [hooks.at('/nightly'), secureHooks.at('/slack-token'), mail.received];
    expect(all.map(({ length }) => length)).toEqual([1, 1, 1]);

    const [[{ headers, body, json }], [slack], [letter]] = all;
    const signed = createHmac('sha256', secret).update(`${headers['x-matinee-timestamp']}.${body}`);
    expect(headers['x-matinee-signature']).toBe(`sha256=${signed.digest('hex')}`);
    const url = `https://matinee.example.com/ui/runs/uitest/${batch.id}/report?namespace=default`;
    expect(json).toMatchObject({
      plan: { name },
      run: { blocks: true, url },
      failures: [{ name, cause: expect.stringContaining('Never') }],
    });

    const flat = '=1+1 <script> <!channel> Bcc: else@example.com';
    expect(slack.body).not.toMatch(/<!channel>|<script>|\\n/);
    expect(slack.json.blocks[2].text).toMatchObject({
      type: 'plain_text',
      text: expect.stringContaining('=1+1 &lt;script&gt; &lt;!channel&gt; Bcc'),
    });
    expect(letter).toMatchObject({
      subject: `Plan "${flat}" is failing`,
      envelopeTo: ['qa@example.com'],
    });
    expect([letter.html, letter.bcc]).toEqual([undefined, undefined]);
    expect(letter.text).toContain(`• ${flat} (chromium)`);
    expect(letter.text).toContain(url);
  });
});

describe('a channel', () => {
  const tried = async (url: string) =>
    api.post(
      `/notifications/channels/${(await channel({ kind: 'slack', url, enabled: false })).id}/test`,
    );

  test("checks a receiver's certificate, and isn't led from HTTPS to HTTP", async () => {
    expect((await tried(`https://127.0.0.1:${secureHooks.port}/`)).detail).toContain('certificate');
    secureHooks.script('/down', [307, { location: `${hooks.url}/plain` }]);
    expect((await tried(`${secureHooks.url}/down`)).status).toBe('failed');
    expect(hooks.at('/plain')).toEqual([]);
  });
});

import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '@matinee/testing/api';
import fc from 'fast-check';
import { unzipSync, zipSync } from 'fflate';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { pairPhone, wav } from '../../services/companion/test/phone.ts';
import { type Platform, startPlatform } from '../platform/support/platform.ts';
import { checkout } from '../support/cli.ts';
import { savedCookie } from '../support/cookie.ts';
import { joinIdleRunner } from './idle-runner.ts';
import { jsonMutationsOf, mutationsOf, zipMutationsOf } from './mutations.ts';

const read = (path: string) => readFileSync(join(checkout, path));
const numRuns = Number(process.env.MATINEE_TEST_INPUT_RUNS ?? 25);
const apk = read('e2e/api/empty.apk');
const yaml = `name: Order
vars: &given { user: Ann, zip: 12345 }
rows: [{ user: Ben }]
steps:
  - { type: goto, url: 'http://localhost/{{user}}' }
  - type: repeat
    times: 2
    steps:
      - { type: request, url: 'http://localhost/', json: *given }
`;
const sample = {
  name: 'Order',
  vars: { user: 'Ann' },
  http: { headers: { 'x-team': 'qa' } },
  steps: [{ type: 'fill', target: { role: 'textbox', name: 'Name' }, value: '{{user}}' }],
};
const picture = (format: 'png' | 'jpeg' | 'webp') =>
  sharp({ create: { width: 40, height: 30, channels: 3, background: 'teal' } })
    .toFormat(format)
    .toBuffer();
const pictures = await Promise.all([picture('png'), picture('jpeg'), picture('webp')]);

let platform: Platform;
let api: Api;
let runner: Awaited<ReturnType<typeof joinIdleRunner>>;
let phone: Awaited<ReturnType<typeof pairPhone>>;
let run: Api;
let session: Api;
let testId: string;
let recordingJob: string;

beforeAll(async () => {
  // The cap on memory. A worker has its own, and the cap on time is each test's timeout.
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS} --max-old-space-size=400`;
  platform = await startPlatform({ slots: 0, env: { NODE_OPTIONS } });
  ({ api } = platform);
  ({ id: testId } = await api.post('/ui-tests', sample));

  phone = await pairPhone(api);
  // A phone that stops polling counts as gone.
  void phone.serve('control', () => ({}));
  const scenario = { name: 'Listen', steps: [{ type: 'recordAudio', ms: 100 }] };
  await api.post(`/companion/live/${phone.id}/run`, { scenario });
  ({ id: recordingJob } = await phone.take('run'));

  const labels = { kind: 'idle' };
  runner = await joinIdleRunner(api, labels);
  await vi.waitUntil(async () => (await api.get('/runners')).runners.length > 0, 60_000);
  [run] = await Promise.all([runner.next(), api.post(`/ui-tests/${testId}/run`, { labels })]);
  await run.post('/attempts/run/start');
  const opening = api.post('/live-sessions', { labels, startUrl: api.url });
  session = await runner.next();
  await session.post('/attempts/session/opened');
  await opening;
  // Only the last step of capturing a snapshot may send one, and that needs a device.
  const snapshotId = randomUUID();
  await platform.sql(`
    INSERT INTO sessions.snapshots (id, namespace, name, app, "createdBy") VALUES ('${snapshotId}', 'default', 'A', 'a.b', '');
    UPDATE runs.batches SET settings = '{"capturesSnapshot":"${snapshotId}"}'`);
});
afterAll(async () => {
  runner?.leave();
  await platform.dispose();
});

type Reply = { status: number; body?: any };
interface Subject {
  good: Buffer | string;
  inputs: fc.Arbitrary<Buffer>;
  send: (input: Buffer) => Promise<Reply>;
}

const post = (path: string) => (input: Buffer) => api.call('POST', path, input);
const file = (good: Buffer | string, send: Subject['send']): Subject => ({
  good,
  inputs: mutationsOf(good),
  send,
});
const zip = (good: Buffer, send: Subject['send']): Subject => ({
  good,
  inputs: zipMutationsOf(good),
  send,
});
const json = (good: object, send: Subject['send']): Subject => ({
  good: JSON.stringify(good),
  inputs: jsonMutationsOf(good),
  send,
});
const imported = (name: string, good: Buffer | string = read(`e2e/import/fixtures/${name}`)) =>
  file(good, post(`/ui-tests/import?name=${name}`));

async function expectTakenOrRefused({ good, inputs, send }: Subject) {
  const { status, body } = await send(Buffer.from(good));
  expect([status, body?.error]).toEqual([200, undefined]);
  await fc.assert(
    fc.asyncProperty(inputs, async (input) => {
      const reply = await send(input);
      if (reply.status < 300) return;
      const cause = reply.body.error.message ?? reply.body.error;
      expect(`${reply.status} ${cause}`).toMatch(/^4(00|04|09|13|15) .*\w \w/s);
      // A crash that was caught, or a limit that small input should never reach.
      expect(cause).not.toMatch(/call stack|Cannot read prop|is not a function|takes more than/);
    }),
    { seed: 1, numRuns, endOnFailure: true },
  );
}

/** By the name of the route. */
const uploads: Record<string, Subject[]> = {
  importTests: [
    imported('a.test.yaml', yaml),
    imported('shop.json'),
    imported('shop.side'),
    imported('shop.playwright.js'),
  ],
  importPackage: [zip(read('e2e/data/fixtures/0.1.0/package.zip'), post('/ui-packages/import'))],
  uploadApk: [zip(apk, post('/ui-apks?name=a.apk'))],
  uploadFile: [zip(apk, post('/ui-files?name=b.apk'))],
  uploadSuiteFile: [file(pictures[0], post('/suite-files'))],
  uploadMockup: pictures.map((good) =>
    file(good, (input) => post(`/ui-visual/baselines/mockup?uiTestId=${testId}&stepKey=a`)(input)),
  ),
  uploadClip: [file(wav(), post('/companion/clips?name=a.wav'))],
  installOnPhone: [
    zip(apk, async (input) => post(`/companion/live/${(await pairPhone(api)).id}/install`)(input)),
  ],
  phoneSendFrame: [file(pictures[1], (input) => phone.call('POST', '/frame', input))],
  phoneSendAudio: [
    file(wav(), async (input) => {
      // A phone's sound is taken only while someone listens.
      await api.post(`/companion/live/${phone.id}/control`, { type: 'audio', on: true });
      return phone.call('POST', '/audio?rate=8000&ch=1', input);
    }),
  ],
  phoneKeepClip: [
    file(wav(), (input) =>
      phone.call('POST', `/jobs/${recordingJob}/clips?step=0`, input, 'audio/wav'),
    ),
  ],
  reportArtifact: [
    file(pictures[0], (input) => run.call('POST', '/attempts/run/artifacts?name=a.png', input)),
  ],
  reportSnapshot: [file(apk, (input) => run.call('POST', '/attempts/run/snapshot', input))],
  reportChosenFile: [
    zip(apk, (input) => session.call('POST', '/attempts/session/files?name=c.apk', input)),
  ],
};

async function runWithRows(csv: Buffer): Promise<Reply> {
  const { id: rows } = await api.post('/ui-files?name=rows.csv', csv);
  // With a variable that nothing sets, a test whose rows were read is refused, and queues nothing.
  const steps = [{ type: 'goto', url: 'http://localhost/{{unset}}' }];
  const reply = await api.call('POST', '/ui-tests/run', {
    scripts: [{ test: { name: 'Rows', rows, steps } }],
  });
  return reply.body.error.includes('unknown variable {{unset}}') ? { status: 200 } : reply;
}

async function callTool(input: Buffer): Promise<Reply> {
  const headers = {
    authorization: `Bearer ${api.token}`,
    'content-type': 'application/json',
    accept: 'application/json, text/event-stream',
  };
  const response = await fetch(`${api.url}/mcp?tools=all`, {
    method: 'POST',
    headers,
    body: input,
  });
  const text = await response.text();
  expect(text).not.toContain('went wrong on the server');
  return { status: response.status, body: text && JSON.parse(text) };
}

const parsers: Record<string, Subject> = {
  'a test as JSON': json(sample, post('/ui-tests')),
  'changes to tests': json(
    { changes: [{ key: 'a', folder: 'Shop', test: sample }] },
    post('/ui-tests/changes'),
  ),
  'a batch': json({ scripts: [{ test: sample }], envVars: { user: 'Ben' } }, post('/ui-tests/run')),
  'a sign-in': json(
    { name: 'Ann', state: { cookies: [savedCookie('a', 'b')], origins: [] } },
    post('/ui-storage-states'),
  ),
  'an MCP call': json(
    {
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'ui_test_create', arguments: sample },
    },
    callTool,
  ),
  'CSV rows': file('user;zip\r\n"Ann ""A""";01234\r\nBen;99999\r\n', runWithRows),
  'a Markdown test': file(
    '---\nvars: { user: Ann }\n---\n# Order\n\n1. Click "Pay"\n2. Check that it says "Paid"\n\n| Step | Expect |\n| - | - |\n| Open it | It is open |\n',
    (text) =>
      api.call('POST', '/markdown-tests', { path: `${randomUUID()}.md`, text: String(text) }),
  ),
  'a schedule': file('*/15 3-5 1,L * MON-FRI', (cron) =>
    api.call(
      'GET',
      `/schedules/next-times?${new URLSearchParams({ cron: String(cron).slice(0, 300) }).toString()}`,
    ),
  ),
};

test('every route that takes a file has a property test', () => {
  const routes = Object.values(JSON.parse(String(read('dist/openapi.json'))).paths)
    .flatMap((methods) => Object.values(methods))
    .filter((operation) => operation['x-rules'].upload);
  expect(Object.keys(uploads).toSorted()).toEqual(
    routes.map(({ operationId }) => operationId).toSorted(),
  );
});

describe('damaged input is taken, or refused with a cause', () => {
  test.for(Object.keys(uploads))('%s', async (name) => {
    for (const subject of uploads[name]) await expectTakenOrRefused(subject);
  });
  test.for(Object.keys(parsers))('%s', (name) => expectTakenOrRefused(parsers[name]));
});

const packageOf = (text: string) =>
  Buffer.from(
    zipSync({
      'matinee-package.json': Buffer.from(
        JSON.stringify({ format: 1, tests: [{ path: 'a.yaml', folder: '' }], files: [] }),
      ),
      'a.yaml': Buffer.from(text),
    }),
  );
const use = (name: string, given = {}) => ({ type: 'use', test: name, with: given });
const flows = (count: number, stepsOf: (next: string, index: number) => object[]) => ({
  scripts: [
    {
      test: { name: 'Top', steps: [use('f0')] },
      subflows: Object.fromEntries(
        Array.from({ length: count + 1 }, (_, index) => [
          `f${index}`,
          { name: 'A flow', steps: index < count ? stepsOf(`f${index + 1}`, index) : [] },
        ]),
      ),
    },
  ],
});

test.for<[string, string, () => unknown, RegExp]>([
  [
    'a list of millions in a package',
    '/ui-packages/import?dryRun=true',
    () => packageOf(`name: A\nsteps: [${'1,'.repeat(4_900_000)}1]`),
    /a\.yaml.*250,000 values/,
  ],
  [
    'an APK whose manifest has an empty chunk',
    '/ui-apks?name=a.apk',
    () => {
      const manifest = Buffer.concat([unzipSync(apk)['AndroidManifest.xml'], Buffer.alloc(8)]);
      return Buffer.from(zipSync({ 'AndroidManifest.xml': manifest }));
    },
    /it is damaged/,
  ],
  [
    'half a character in a name',
    '/ui-tests',
    () => ({ name: 'A', steps: [], tags: ['\ud800'] }),
    /half of a character/,
  ],
  [
    'deep YAML',
    '/ui-tests/import?name=a.yaml',
    () => Buffer.from(`name: A\nsteps: ${'['.repeat(20_000)}`),
    /64 levels/,
  ],
  [
    'a million objects',
    '/ui-tests',
    () => Buffer.from(`{"steps":[${'{},'.repeat(1_000_000)}{}]}`),
    /250,000 values/,
  ],
  [
    'deep JSON',
    '/ui-tests/run',
    () => Buffer.from('['.repeat(100_000) + ']'.repeat(100_000)),
    /64 levels/,
  ],
  [
    'a wrong step in a large body',
    '/ui-tests',
    () => ({ name: 'A', rows: Array(10_000).fill({ a: 1, b: 2 }), steps: [{ type: 'clik' }] }),
    /steps\[0\]\.type.*"click"/,
  ],
  [
    'sub-flows that double',
    '/ui-tests/run',
    () =>
      flows(60, (next, index) => [
        use(next, { [`a${index}`]: '' }),
        use(next, { [`b${index}`]: '' }),
      ]),
    /too many different sets of variables/,
  ],
  [
    'sub-flows that add up',
    '/ui-tests/run',
    () => flows(12, (next) => [use(next), { type: 'evaluate', script: 'x'.repeat(999_000) }]),
    /sub-flows can hold at most/,
  ],
  [
    'rows that multiply',
    '/ui-tests/run',
    () => ({
      repeat: 100,
      scripts: [
        { test: { name: 'A', steps: [], rows: Array(3).fill({ a: 'x'.repeat(999_000) }) } },
      ],
    }),
    /one batch can hold at most/,
  ],
])('refuses %s, and names the cause', async ([, path, make, cause]) => {
  const { status, body } = await api.call('POST', path, make());
  expect([400, 413]).toContain(status);
  expect(body.error).toMatch(cause);
});

test('a large body is saved as a small one is', async () => {
  const rows = Array.from({ length: 10_000 }, (_, index) => ({
    zip: index,
    city: `Ort ${index} ü`,
  }));
  const { id } = await api.post('/ui-tests', { ...sample, rows });
  expect((await api.get(`/ui-tests/${id}`)).rows).toEqual(
    rows.map(({ zip: number, city }) => ({ zip: String(number), city })),
  );
});

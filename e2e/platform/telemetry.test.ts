import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, serveApp } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';

let platform: Platform;
/** Also takes the place of a collector: it keeps what is posted to /v1/traces. */
let app: App;

beforeAll(async () => {
  app = await serveApp({ '/v1/traces': '{}' });
  const env = {
    OTEL_EXPORTER_OTLP_ENDPOINT: app.url,
    OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
    OTEL_BSP_SCHEDULE_DELAY: '100',
    MATINEE_METRICS_TOKEN: 'for-prometheus',
    MATINEE_POOLS: '[{"name":"spare","engines":["chromium"]}]',
  };
  platform = await startPlatform({ env });
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

const exported = () =>
  app.requests.filter(({ url }) => url === '/v1/traces').map(({ body }) => body);
const spans = () =>
  exported().flatMap((body) =>
    JSON.parse(body).resourceSpans.flatMap(({ scopeSpans }) =>
      scopeSpans.flatMap((scope) => scope.spans),
    ),
  );

function lineOf(name: string) {
  const all = spans();
  const line = [];
  for (
    let span = all.find((found) => found.name === name);
    span;
    span = all.find(({ spanId }) => spanId === span.parentSpanId)
  )
    line.unshift(span.name);
  return line;
}

test('one trace leads from the API call through the queue to each step', async () => {
  const steps = [
    { type: 'goto', url: app.url },
    {
      type: 'repeat',
      times: 1,
      steps: [{ type: 'fill', target: { label: 'Username' }, value: 'typed-words' }],
    },
  ];
  expect(await platform.api.run({ steps })).toMatchObject({ status: 'passed' });

  const call = 'POST /api/v1/ui-tests/:id/run';
  await expect.poll(() => lineOf('fill')).toEqual([call, call, 'queued', 'run', 'repeat', 'fill']);
  await expect
    .poll(() => lineOf('Recordings/resolveTest'))
    .toEqual([call, call, 'Recordings/resolveTest']);
  await expect
    .poll(() => lineOf('POST /api/v1/attempts/run/verdict').slice(0, 4))
    .toEqual([call, call, 'queued', 'run']);
  expect(exported().join()).not.toContain('typed-words');
});

test('gives Prometheus metrics to the first admin and to the scraper, with all that the dashboard reads', async () => {
  const scrape = (url: string, token?: string) =>
    fetch(`${url}/metrics`, { headers: token ? { authorization: `Bearer ${token}` } : {} });
  const text = await (await scrape(platform.url, platform.api.token)).text();
  expect(text).toMatch(/^matinee_runs_total\{status="passed",service="runs"\} 1$/m);
  expect(text).toMatch(/^matinee_runner_slots\{service="grid"\} 2$/m);
  const read = new Set(
    readFileSync('charts/matinee/dashboard.json', 'utf8').match(/\b(matinee|process|nodejs)_\w+/g),
  );
  expect([...read].filter((name) => !text.includes(`\n${name}`))).toEqual([]);

  const grid = `http://127.0.0.1:${platform.servicePorts().grid.httpPort}`;
  expect(await (await scrape(grid, 'for-prometheus')).text()).toContain(
    'matinee_pool_jobs{pool="spare"',
  );
  const refused = [
    await scrape(platform.url),
    await scrape(grid),
    await scrape(platform.url, (await platform.api.as('admin')).token),
  ];
  expect(refused.map(({ status }) => status)).toEqual([401, 401, 403]);
});

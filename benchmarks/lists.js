// How fast the studio's lists answer with 5,000 tests and 200,000 runs, through a real `matinee up`.
import { availableParallelism, loadavg } from 'node:os';
import { startPlatform } from '../e2e/platform/support/platform.ts';

const tests = 5000;
const runs = 200_000;
const runsInBatch = 100;
const calls = 30;
const limitMs = 200;

const platform = await startPlatform({ slots: 0 });
const { api, sql } = platform;

const idOf = (kind, number) => `${kind}-${String(number).padStart(31, '0')}`;
const id = (kind, number) => `'${kind}-' || lpad((${number})::text, 31, '0')`;
const pick = (words, number) =>
  `(ARRAY['${words.join("', '")}'])[1 + (${number}) % ${words.length}]`;
const areas = ['Checkout', 'Search', 'Sign-in', 'Billing', 'Profile', 'Admin', 'Reports'];
const nameOf = (number) =>
  `${pick(areas, number)} || ' keeps what the customer entered, case ' || (${number})`;

/** Only the oldest runs have the rare values, which is the worst case for a list that starts at the newest. */
async function seed() {
  const { namespace } = await api.get('/auth/me');
  await sql(`
    INSERT INTO recordings.tests
      (id, namespace, name, folder, platform, tags, "stepCount", version, "latestVersion", "updatedAt")
    SELECT ${id('test', 'n')}, '${namespace}', ${nameOf('n')}, ${pick(areas, 'n')} || '/Part ' || n % 10,
      'web', ARRAY['team-' || n % 20, 'smoke'], 12, 1, 1, now() - n * interval '1 minute'
    FROM generate_series(0, ${tests - 1}) n;

    INSERT INTO runs.batches (id, namespace, settings, "createdBy")
    SELECT ${id('many', 'n')}, '${namespace}', '{}', 'CI' FROM generate_series(0, ${runs / runsInBatch - 1}) n;
    INSERT INTO runs.scripts (id, namespace, "batchId", document, versions)
    SELECT id, namespace, id, '{}', '{}' FROM runs.batches;

    INSERT INTO runs.runs (id, namespace, "batchId", "scriptId", "uiTestId", "testKey", series, version, name, engine, seed,
      environment, branch, commit, status, error, "durationMs", "createdAt", "startedAt", "finishedAt")
    SELECT ${id('runs', 'n')}, '${namespace}', batch, batch, ${id('test', `n % ${tests}`)},
      ${id('test', `n % ${tests}`)}, 'one', 1,
      CASE WHEN n < 10 THEN 'A retired test' ELSE ${nameOf(`n % ${tests}`)} END,
      CASE WHEN n < 10 THEN 'webkit' ELSE ${pick(['chromium', 'chromium', 'firefox'], 'n')} END, 'seed',
      CASE WHEN n < 10 THEN 'retired' ELSE ${pick(['staging', 'production'], `n / ${runsInBatch}`)} END,
      CASE WHEN n / ${runsInBatch} % 3 = 0 THEN 'main' ELSE 'change-' || n / 1000 END, md5(batch),
      (CASE WHEN n < 10 THEN 'broken' WHEN n % 13 = 0 THEN 'failed' ELSE 'passed' END)::runs."Status",
      CASE WHEN n % 13 = 0 THEN 'Expected the text of #total to contain "42", but it is "41"' END,
      1000 + n % 9000, at, at, at
    FROM generate_series(0, ${runs - 1}) n,
      LATERAL (SELECT ${id('many', `n / ${runsInBatch}`)} AS batch, now() - (${runs} - n) * interval '10 seconds' AS at) made;`);
  // As autovacuum would have, while so much built up.
  await sql('VACUUM ANALYZE');
}

async function measure(label, path) {
  const times = [];
  let reply;
  for (let call = 0; call < calls; call++) {
    const startedAt = performance.now();
    reply = await api.get(path);
    times.push(performance.now() - startedAt);
  }
  times.sort((one, other) => one - other);
  const at = (share) => Math.round(times[Math.ceil(share * calls) - 1]);
  const rows = Object.values(reply.runs ?? reply.tests ?? reply.folders).flat().length;
  return [label, { rows, 'median ms': at(0.5), '95th percentile ms': at(0.95) }];
}

try {
  await seed();
  const pageOfTests = Array.from({ length: 100 }, (_, number) => idOf('test', number));
  const middle = Buffer.from(JSON.stringify(['id', '', idOf('runs', runs / 2)]));
  const runFilters = {
    'the newest': '',
    'a page half-way': `cursor=${middle.toString('base64url')}`,
    'a common status': 'status=failed',
    'a rare status': 'status=broken',
    'a common word': 'search=checkout',
    'a rare word': 'search=retired',
    'a hundred names': 'search=case 49',
    'a common word, no match': 'search=checkout&engine=webkit&status=failed',
    'two letters that no name has': 'search=zq',
    'one test': `uiTestId=${idOf('test', 7)}`,
    'one batch': `batchId=${idOf('many', 1)}`,
    'a common engine': 'engine=firefox',
    'a rare engine': 'engine=webkit',
    'a common environment': 'environment=staging',
    'a rare environment': 'environment=retired',
    'a common branch': 'branch=main',
    'a rare branch': 'branch=change-1',
    'five filters, no match':
      'status=passed&engine=chromium&environment=staging&branch=main&search=retired',
  };
  const lists = [
    ['Tests: by name', '/ui-tests'],
    ['Tests: by last change', '/ui-tests?sort=updated'],
    ['Tests: a search', '/ui-tests?search=case 499'],
    ['Tests: a folder', '/ui-tests?folder=Search'],
    ['Tests: a tag', '/ui-tests?tag=team-3'],
    ['Tests: folders and tags', '/ui-tests/groups'],
    ['Tests: recent runs of 100', `/ui-tests/recent-runs?uiTestIds=${pageOfTests.join()}`],
    ...Object.entries(runFilters).map(([label, query]) => [
      `Runs: ${label}`,
      `/runner-tasks?limit=50&${query}`,
    ]),
  ];

  const results = [];
  for (const [label, path] of lists) results.push(await measure(label, path));
  console.table(Object.fromEntries(results));
  console.log(
    `${tests} tests, ${runs} runs, ${calls} calls each; ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`,
  );
  const slow = results.filter(([, result]) => result['95th percentile ms'] >= limitMs);
  for (const [label] of slow) console.error(`Over ${limitMs} ms: ${label}`);
  process.exitCode = slow.length > 0 ? 1 : 0;
} finally {
  await platform.dispose();
}

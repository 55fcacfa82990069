// The memory of one runner while it holds 200 lightweight runs at once, through `matinee up`. Linux only.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { availableParallelism, loadavg } from 'node:os';
import { parse } from 'yaml';
import { serveTodoMvc } from '../examples/todomvc/serve.js';
import { residentMb } from './resident.js';

const count = Number(process.argv[2] ?? 200);
const support = (name) => import(`../e2e/platform/support/${name}.ts`);
const [{ startPlatform }, { descendantsOf }] = await Promise.all(
  ['platform', 'processes'].map(support),
);

// Each run does its steps and then waits here, with its page open, until all have come.
const waiting = [];
let atOnce = 0;
const barrier = createServer((_request, response) => {
  if (atOnce > 0) response.end();
  else if (waiting.push(response) === count) barrier.emit('full');
});
await once(barrier.listen(0, '127.0.0.1'), 'listening');
const env = { MATINEE_RUNNER_UI_ENGINES: 'lightweight' };
const [app, platform] = await Promise.all([serveTodoMvc(), startPlatform({ slots: count, env })]);

const test = parse(readFileSync('examples/todomvc/todos.test.yaml', 'utf8'));
const wait = {
  type: 'evaluate',
  script: `fetch('http://127.0.0.1:${barrier.address().port}', { mode: 'no-cors' }).then(() => true)`,
};
const held = {
  ...test,
  vars: { build: 'vanillajs' },
  steps: [...test.steps, wait],
  timeoutMs: 300_000,
  testTimeoutMs: 600_000,
};

let peak = { all: 0 };
function measure() {
  const processes = descendantsOf(platform.process.child.pid);
  const engines = processes.filter(({ name }) => name === 'lightpanda');
  const runner = processes.find(({ pid }) => pid === engines[0]?.parent);
  if (!runner) return;
  const engine = descendantsOf(runner.pid).reduce((sum, each) => sum + residentMb(each), 0);
  const own = residentMb(runner);
  if (own + engine > peak.all) peak = { all: own + engine, own, engine };
}

console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
const timer = setInterval(measure, 200);
barrier.once('full', () => {
  measure();
  atOnce = waiting.length;
  for (const response of waiting) response.end();
});
// If a run fails, the others are let go, and the table shows how many came.
setTimeout(() => barrier.emit('full'), 120_000).unref();
const began = performance.now();
const batches = Array.from({ length: Math.ceil(count / 100) }, (_unused, index) =>
  platform.api.run(held, {
    baseUrl: app.url,
    engine: 'lightweight',
    repeat: Math.min(100, count - index * 100),
  }),
);
const runs = (await Promise.all(batches)).flatMap((batch) => batch.runs ?? batch);
clearInterval(timer);
const failure = runs.find(({ status }) => status !== 'passed');
if (failure) console.log(failure.error);
console.table({
  [`${runs.filter(({ status }) => status === 'passed').length} of ${count} passed`]: {
    'open at once': atOnce,
    'peak MB': Math.round(peak.all),
    'of it, the runner': Math.round(peak.own),
    'of it, Lightpanda': Math.round(peak.engine),
    seconds: Math.round((performance.now() - began) / 1000),
  },
});
app.close();
barrier.close();
await platform.dispose();

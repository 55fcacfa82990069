// What one real run costs the whole platform: the TodoMVC example, with video, through `matinee up`.
import { readFileSync } from 'node:fs';
import { availableParallelism, loadavg } from 'node:os';
import { parse } from 'yaml';
import { startPlatform } from '../e2e/platform/support/platform.ts';
import { serveTodoMvc } from '../examples/todomvc/serve.js';
import { cpuTimeOf } from './cpu-time.js';

const count = 60;
const [app, platform] = await Promise.all([serveTodoMvc(), startPlatform({ slots: 4 })]);
const test = parse(readFileSync('examples/todomvc/todos.test.yaml', 'utf8'));
const run = (repeat) => platform.api.run(test, { baseUrl: app.url, recordVideo: true, repeat });

async function totals() {
  const [{ size }] = await platform.sql("SELECT pg_database_size('postgres') AS size");
  return [performance.now(), cpuTimeOf(platform.process.child.pid), Number(size)];
}

console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
await run(8);
const before = await totals();
const { counts, runs } = await run(count);
const [wallMs, cpuMs, stored] = (await totals()).map((total, at) => (total - before[at]) / count);
const evidence = runs
  .flatMap(({ artifacts }) => artifacts)
  .reduce((sum, { size }) => sum + size, 0);
console.table({
  [`${counts.passed} of ${count} passed`]: {
    'runs a minute': Math.round(60_000 / wallMs),
    'CPU ms each': Math.round(cpuMs),
    'database KB each': Math.round(stored / 1024),
    'evidence KB each': Math.round(evidence / count / 1024),
  },
});
app.close();
await platform.dispose();

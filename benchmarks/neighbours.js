import { once } from 'node:events';
import { availableParallelism, loadavg } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { residentMb } from './resident.js';
// What one namespace's heavy input costs another, at a usual size and at ten times that. Linux only.
// Give words of an input's name to run only that one.

const limitMs = 1000;
const growth = 10;
// A cost that is in proportion to the input measures a little over or under ten times. A quadratic one would be a hundred.
const tolerance = 1.5;
// Below these, a difference is noise and not growth.
const floors = { seconds: 0.5, 'services MB': 20, 'runner MB': 20 };

const support = (name) => import(`../e2e/platform/support/${name}.ts`);

/** On a thread of its own, so that making the heavy input delays neither the requests nor the samples. */
async function watch({ url, token, paths, pids }) {
  const stop = new AbortController();
  parentPort.once('message', () => stop.abort());
  const before = pids.map((pid) => residentMb({ pid }));
  const grown = pids.map(() => 0);
  const sampling = setInterval(() => {
    for (const [index, pid] of pids.entries())
      grown[index] = Math.max(grown[index], residentMb({ pid }) - before[index]);
  }, 20);
  let slowestMs = 0;
  const ask = async (path) => {
    const response = await fetch(`${url}/api/v1${path}`, {
      headers: { authorization: `Bearer ${token}` },
    });
    if (!response.ok) throw new Error(`${path} gave ${response.status}: ${await response.text()}`);
    await response.arrayBuffer();
  };
  for (const path of paths) await ask(path);
  parentPort.postMessage('ready');
  for (let turn = 0; !stop.signal.aborted; turn++) {
    const began = performance.now();
    await ask(paths[turn % paths.length]);
    slowestMs = Math.max(slowestMs, performance.now() - began);
    await sleep(20);
  }
  clearInterval(sampling);
  parentPort.postMessage({ slowestMs, grown });
}

async function main() {
  const { startPlatform } = await support('platform');
  const { serveApp } = await support('app');
  const { descendantsOf } = await support('processes');
  const { editorOf, heavyInputs, heavyPages, startBystander } = await support('heavy-inputs');

  /** Each has a new platform, as a process that has grown once doesn't grow again. */
  async function measure(send, size) {
    const [app, platform] = await Promise.all([serveApp(heavyPages), startPlatform()]);
    try {
      const api = await editorOf(platform.api, 'heavy');
      const bystander = await editorOf(platform.api, 'bystander');
      const finish = await startBystander(bystander, app);
      const [{ id }] = (await bystander.get('/runner-tasks')).runs;
      const { pid } = platform.process.child;
      const runner = descendantsOf(pid).find(
        ({ name, parent }) => name === 'node' && parent === pid,
      );
      // A running run's progress comes from its runner, so the last path waits for that too.
      const paths = ['/ui-tests', '/runner-tasks', `/runner-tasks/${id}`];
      const watcher = new Worker(new URL(import.meta.url), {
        workerData: { url: platform.url, token: bystander.token, paths, pids: [pid, runner.pid] },
      });
      await once(watcher, 'message');
      const began = performance.now();
      const outcome = await send({ api, app, platform }, size);
      const seconds = Math.round((performance.now() - began) / 100) / 10;
      watcher.postMessage('stop');
      const [{ slowestMs, grown }] = await once(watcher, 'message');
      const { status, starts } = await finish();
      return {
        outcome: outcome.status,
        bystander: starts === 1 ? status : `started ${starts} times`,
        'slowest request ms': Math.round(slowestMs),
        seconds,
        'services MB': Math.round(grown[0]),
        'runner MB': Math.round(grown[1]),
      };
    } finally {
      await platform.dispose();
      app.close();
    }
  }

  const table = {};
  const faults = [];
  for (const [name, { send, size, unit }] of Object.entries(heavyInputs)) {
    if (!name.includes(process.argv.slice(2).join(' '))) continue;
    const results = [];
    for (const amount of size < growth ? [size] : [size / growth, size]) {
      const label = `${name}: ${amount.toLocaleString('en')} ${unit}`;
      const result = (table[label] = await measure(send, amount));
      results.push(result);
      if (result['slowest request ms'] >= limitMs) faults.push(`Over ${limitMs} ms: ${label}`);
      if (result.bystander !== 'passed') faults.push(`The bystander suffered: ${label}`);
    }
    const [usual, large = usual] = results;
    for (const [figure, floor] of Object.entries(floors))
      if (large[figure] > growth * tolerance * Math.max(usual[figure], floor))
        faults.push(`"${figure}" grows faster than the input: ${name}`);
  }
  console.table(table);
  console.log(`${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
  for (const fault of faults) console.error(fault);
  process.exitCode = faults.length > 0 ? 1 : 0;
}

await (isMainThread ? main() : watch(workerData));

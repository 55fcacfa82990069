// Whether a runner and its Chromium grow over 2,000 runs, through `matinee up`. Linux only.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { residentMb } from './resident.js';

const count = Number(process.argv[2] ?? 2000);
const batch = 100;
const support = (name) => import(`../e2e/platform/support/${name}.ts`);
const [{ startPlatform }, { descendantsOf }] = await Promise.all(
  ['platform', 'processes'].map(support),
);

const server = createServer((_request, response) =>
  response
    .writeHead(200, { 'content-type': 'text/html' })
    .end(`<button onclick="textContent = 'Booked'">Book</button>`),
);
await once(server.listen(0, '127.0.0.1'), 'listening');
const test = {
  name: 'Book',
  steps: [
    { type: 'goto', url: `http://127.0.0.1:${server.address().port}` },
    { type: 'click', target: 'Book' },
    { type: 'assertVisible', target: 'Booked' },
  ],
};
const platform = await startPlatform({ slots: 2, env: { MATINEE_RUNNER_UI_ENGINES: 'chromium' } });

let runner;
function measure() {
  const processes = descendantsOf(platform.process.child.pid);
  runner ??= { pid: processes.find(({ name }) => /chrom|headless/.test(name)).parent };
  const browser = descendantsOf(runner.pid).reduce((sum, each) => sum + residentMb(each), 0);
  return { 'runner MB': Math.round(residentMb(runner)), 'Chromium MB': Math.round(browser) };
}

const rows = {};
for (let done = batch; done <= count; done += batch) {
  const { counts } = await platform.api.run(test, { repeat: batch, recordVideo: false });
  if (counts.passed !== batch) throw new Error(`Only ${counts.passed} of ${batch} runs passed`);
  rows[`after ${done}`] = measure();
}
console.table(rows);
server.close();
await platform.dispose();

// The time from a POST of a command to its arrival at a phone, while many phones hold their polls open.
// It goes through a real `matinee up`, whose PostgreSQL has fsync on. Arguments: phones, commands.
import { Agent, request } from 'node:http';
import { availableParallelism, loadavg } from 'node:os';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [phoneCount = 500, commandCount = 500] = process.argv.slice(2).map(Number);
const queues = ['control', 'run', 'load', 'install'];
const pollMs = 25_000;

const load = (path) => import(`../e2e/${path}.ts`);
const [{ startPlatform }, { pairPhone, healthy }] = await Promise.all(
  ['platform/support/platform', '../services/companion/test/phone'].map(load),
);
const platform = await startPlatform({ slots: 0 });
const agent = new Agent({ keepAlive: true });
let isOver = false;

function call(token, method, path, body) {
  const options = { method, agent, headers: { authorization: `Bearer ${token}` } };
  return new Promise((resolve, reject) => {
    request(`${platform.url}/api/v1/companion/live/${path}`, options, (response) =>
      text(response).then((reply) => {
        if (response.statusCode >= 300) reject(new Error(`${path}: ${reply}`));
        else resolve(reply && JSON.parse(reply));
      }, reject),
    )
      .on('error', reject)
      .end(body && JSON.stringify(body));
  });
}

let arrivedAt = 0;

async function poll({ id, token }, queue) {
  // The first wait is short by chance, so that polls end evenly, as those of real phones would.
  for (let wait = Math.random() * 25; ; wait = 25) {
    const job = await call(token, 'GET', `${id}/${queue}/next?wait=${wait.toFixed(3)}`);
    if (!job) continue;
    arrivedAt = performance.now();
    await call(token, 'POST', `${id}/jobs/${job.id}/ack`);
    await call(token, 'POST', `${id}/jobs/${job.id}/result`, {});
  }
}

async function report({ id, token }) {
  for (let waitMs = Math.random() * pollMs; ; waitMs = pollMs) {
    await sleep(waitMs, undefined, { ref: false });
    await call(token, 'POST', `${id}/status`, healthy);
  }
}

try {
  const phones = [];
  while (phones.length < phoneCount) {
    const phone = await pairPhone(platform.api);
    phones.push(phone);
    for (const loop of [report(phone), ...queues.map((queue) => poll(phone, queue))])
      loop.catch((error) => isOver || console.error(error.message));
  }
  const [arrivals, answers] = [[], []];
  for (let round = 0; round < commandCount; round++) {
    const { id } = phones[round % phoneCount];
    const sentAt = performance.now();
    await call(platform.api.token, 'POST', `${id}/control`, { type: 'tap', x: 0.5, y: 0.5 });
    arrivals.push(arrivedAt - sentAt);
    answers.push(performance.now() - sentAt);
    await sleep(30);
  }
  const spread = (times) => {
    const at = (share) => times.toSorted((a, b) => a - b)[Math.floor(times.length * share)];
    return `median ${at(0.5).toFixed(1)} ms, 95th percentile ${at(0.95).toFixed(1)} ms`;
  };
  console.log(`${phoneCount} phones with ${queues.length} polls each, and ${commandCount} taps`);
  console.log(`  POST to the phone: ${spread(arrivals)}`);
  console.log(`  POST to its reply, once the phone has reported: ${spread(answers)}`);
  console.log(`  ${availableParallelism()} cores, load ${loadavg()[0].toFixed(1)}`);
} finally {
  isOver = true;
  await platform.dispose();
  agent.destroy();
}

// `matinee run` against @playwright/test: one flow, one Chromium, a fresh context for each test.
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import { promisify } from 'node:util';
import which from 'which';
import { probeGlobal, probeSource } from '../libs/probe/src/index.ts';

const [tests = 30, rounds = 3] = process.argv.slice(2).map(Number);
const source = (name) => readFileSync(join(import.meta.dirname, 'speed', name), 'utf8');
const booking = JSON.stringify(
  ['Ada', 'Bo', 'Cy'].map((name) => ({ name, hasPaid: name === 'Bo' })),
);

const bookings = [];
const pages = { '/': source('seats.html'), '/show': 'The Tempest' };
const server = createServer(async (request, response) => {
  if (request.url === '/book') bookings.push(await text(request));
  response.writeHead(200, { 'content-type': 'text/html' }).end(pages[request.url]);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const url = `http://127.0.0.1:${server.address().port}`;

const folder = mkdtempSync(join(tmpdir(), 'matinee-speed-'));
const browser = process.env.CHROMIUM_PATH ?? which.sync('chromium-headless-shell');
const env = {
  ...process.env,
  CHROMIUM_PATH: browser,
  PLAYWRIGHT_BROWSERS_PATH: join(folder, 'browsers'),
};
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder, env });
const [matinee, playwright, floor] = [
  'bin/matinee.js',
  'node_modules/@playwright/test/cli.js',
  'benchmarks/speed/floor.js',
].map((path) => resolve(path));

symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));
writeFileSync(join(folder, 'probe.js'), `${probeSource};${probeGlobal}`);
mkdirSync(join(folder, 'tests'));
for (let index = 0; index < tests; index++) {
  writeFileSync(
    join(folder, `tests/${index}.test.yaml`),
    `name: Seats ${index}\n${source('seats.yaml')}`,
  );
  writeFileSync(join(folder, `tests/${index}.spec.mjs`), source('seats.js'));
}
for (const video of ['on', 'off']) {
  const use = { baseURL: url, video, launchOptions: { executablePath: browser } };
  const config = { testDir: 'tests', workers: 2, fullyParallel: true, reporter: 'dot', use };
  writeFileSync(join(folder, `${video}.config.mjs`), `export default ${JSON.stringify(config)};`);
}
// Both sides encode with the same ffmpeg, and Playwright looks for it only among its downloads.
const [, ffmpegFolder] = /location:\s*(.*ffmpeg.*)/.exec(
  (await node(playwright, 'install', '--dry-run', 'ffmpeg')).stdout,
);
mkdirSync(ffmpegFolder, { recursive: true });
symlinkSync(
  which.sync('ffmpeg'),
  join(ffmpegFolder, process.platform === 'darwin' ? 'ffmpeg-mac' : 'ffmpeg-linux'),
);

const ours = (...flags) => [matinee, 'run', 'tests', '--base-url', url, '--workers', '2', ...flags];
const sides = {
  Playwright: [playwright, 'test', '-c', 'off.config.mjs'],
  Matinee: ours('--no-video'),
  'Playwright, video': [playwright, 'test', '-c', 'on.config.mjs'],
  'Matinee, video': ours(),
  'Bare CDP': [floor, url, tests],
  'Bare CDP, our checks': [floor, url, tests, 'checked'],
  ...(which.sync('lightpanda', { nothrow: true }) && {
    'Matinee, lightweight': ours('--no-video', '--engine', 'lightweight'),
  }),
};

/** The whole machine's, as a browser's processes outlive their parents and take their time with them. */
const busyMs = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);

async function time(args) {
  const before = [performance.now(), busyMs()];
  await node(...args);
  const [wall, cpu] = [performance.now(), busyMs()].map((now, at) => (now - before[at]) / 1000);
  const made = bookings.splice(0);
  if (made.length !== tests || made.some((body) => body !== booking))
    throw new Error(`${args.join(' ')} passed without making the ${tests} bookings`);
  return { wall, cpu };
}

console.log(
  `${cpus().length} cores, load ${loadavg()[0].toFixed(1)}, ${tests} tests, medians of ${rounds}`,
);
const times = Object.fromEntries(Object.keys(sides).map((name) => [name, []]));
for (let round = 0; round < rounds; round++)
  for (const [name, args] of Object.entries(sides)) times[name].push(await time(args));

const median = (name, key) =>
  times[name].map((each) => each[key]).toSorted((a, b) => a - b)[rounds >> 1];
function rowOf(name) {
  const peer = name.endsWith('video') ? 'Playwright, video' : 'Playwright';
  const cells = ['wall', 'cpu'].flatMap((key) => [
    [`${key} s`, median(name, key)],
    [`${key} gain`, median(peer, key) / median(name, key)],
  ]);
  return [
    name,
    Object.fromEntries(cells.map(([title, value]) => [title, Number(value.toFixed(2))])),
  ];
}
console.table(Object.fromEntries(Object.keys(sides).map(rowOf)));
server.close();
rmSync(folder, { recursive: true });

// `matinee run` against @playwright/test: the same flows, apps, Chromium and number of workers.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseArgs, promisify } from 'node:util';
import which from 'which';
import { heldBackApps, installApps, realApps, toyApps } from './speed/apps.js';
import { behindSlowLink } from './speed/slow-link.js';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    tests: { type: 'string', default: '30' },
    rounds: { type: 'string', default: '3' },
    video: { type: 'boolean' },
    'slow-link': { type: 'boolean' },
  },
});
const [tests, rounds] = [options.tests, options.rounds].map(Number);
const apps = { ...realApps, ...heldBackApps, ...toyApps };

const folder = mkdtempSync(join(tmpdir(), 'matinee-speed-'));
const browser = process.env.CHROMIUM_PATH ?? which.sync('chromium-headless-shell');
const env = {
  ...process.env,
  CHROMIUM_PATH: browser,
  PLAYWRIGHT_BROWSERS_PATH: join(folder, 'browsers'),
};
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: folder, env });
const [matinee, playwright] = ['bin/matinee.js', 'node_modules/@playwright/test/cli.js'].map(
  (path) => resolve(path),
);
symlinkSync(resolve('node_modules'), join(folder, 'node_modules'));

/** Both sides encode with the same ffmpeg, and Playwright looks for it only among its downloads. */
async function lendFfmpeg() {
  const { stdout } = await node(playwright, 'install', '--dry-run', 'ffmpeg');
  const [, place] = /location:\s*(.*ffmpeg.*)/.exec(stdout);
  mkdirSync(place, { recursive: true });
  const name = process.platform === 'darwin' ? 'ffmpeg-mac' : 'ffmpeg-linux';
  symlinkSync(which.sync('ffmpeg'), join(place, name));
}

/** Writes a flow's suite for both runners, and gives their commands. */
function sidesFor(flow, baseURL) {
  mkdirSync(join(folder, flow));
  for (let index = 0; index < tests; index++)
    for (const ending of ['test.yaml', 'spec.mjs'])
      copyFileSync(
        join(import.meta.dirname, `speed/flows/${flow}.${ending}`),
        join(folder, flow, `${index}.${ending}`),
      );
  function theirs(video) {
    const use = { baseURL, video, launchOptions: { executablePath: browser } };
    const config = {
      testDir: flow,
      workers: 2,
      fullyParallel: true,
      reporter: 'dot',
      expect: { timeout: 30_000 },
      use,
    };
    const file = `${flow}-${video}.config.mjs`;
    writeFileSync(join(folder, file), `export default ${JSON.stringify(config)};`);
    return [playwright, 'test', '-c', file];
  }
  const ours = [matinee, 'run', flow, '--base-url', baseURL, '--workers', '2'];
  return {
    theirs: theirs('off'),
    ours: [...ours, '--no-video'],
    oursByDefault: ours,
    ...(options.video && { theirsWithVideo: theirs('on'), oursWithVideo: [...ours, '--video'] }),
  };
}

/** The whole machine's, as a browser's processes outlive their parents and take their time with them. */
const busyMs = () =>
  cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0);

/** Rejects unless every test passes. */
async function time(args) {
  const before = [performance.now(), busyMs()];
  await node(...args);
  const [wall, cpu] = [performance.now(), busyMs()].map((now, at) => (now - before[at]) / 1000);
  return { wall, cpu };
}

async function measure(flow) {
  const near = await apps[flow]();
  const app = options['slow-link'] ? await behindSlowLink(near) : near;
  const sides = Object.entries(sidesFor(flow, app.url));
  const times = Object.fromEntries(sides.map(([name]) => [name, []]));
  try {
    for (let round = 0; round < rounds; round++)
      for (const [name, args] of sides) times[name].push(await time(args));
  } finally {
    await app.close();
  }
  const median = (name, key) =>
    times[name].map((each) => each[key]).toSorted((a, b) => a - b)[rounds >> 1];
  const gain = (theirs, ours, key = 'wall') => median(theirs, key) / median(ours, key);
  return {
    'their s': median('theirs', 'wall'),
    'our s': median('ours', 'wall'),
    wall: gain('theirs', 'ours'),
    cpu: gain('theirs', 'ours', 'cpu'),
    'our defaults': gain('theirs', 'oursByDefault'),
    ...(options.video && { 'video on both': gain('theirsWithVideo', 'oursWithVideo') }),
  };
}

installApps();
if (options.video) await lendFfmpeg();
console.log(
  `${cpus().length} cores, load ${loadavg()[0].toFixed(1)}, ${tests} tests, medians of ${rounds}`,
);
const rows = {};
for (const flow of positionals.length > 0 ? positionals : Object.keys(apps))
  rows[flow] = await measure(flow);

const mapped = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
for (const [name, group] of Object.entries({ 'tuned on': realApps, 'held back': heldBackApps })) {
  const measured = Object.keys(group).flatMap((flow) => rows[flow] ?? []);
  if (measured.length > 1)
    rows[`geometric mean, ${name}`] = mapped(measured[0], (_value, key) =>
      measured.reduce((product, row) => product * row[key] ** (1 / measured.length), 1),
    );
}
console.table(mapped(rows, (row) => mapped(row, (value) => Number(value.toFixed(2)))));
rmSync(folder, { recursive: true });

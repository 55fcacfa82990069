// One suite on each engine and through a server, each timed as a whole `matinee run`.
import { execFile } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { adminToken, startPlatform } from '../../e2e/platform/support/platform.ts';
import { toyApps } from '../speed/apps.js';

const flow = join(import.meta.dirname, '../speed/flows/seats.test.yaml');

/** Times the second run, as the first takes fingerprints. */
async function timeSuite(tests, flags) {
  const cwd = mkdtempSync(join(tmpdir(), 'matinee-suite-'));
  for (let index = 0; index < tests; index++) copyFileSync(flow, join(cwd, `${index}.test.yaml`));
  const args = [resolve('bin/matinee.js'), 'run', '.', '--no-video', ...flags];
  const env = {
    ...process.env,
    MATINEE_TOKEN: adminToken,
    PATH: `${process.env.PATH}:${resolve('.cache/tools/bin')}`,
  };
  const run = () => promisify(execFile)(process.execPath, args, { cwd, env });
  try {
    await run();
    const startedAt = performance.now();
    await run();
    return performance.now() - startedAt;
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

export async function timeSuites() {
  const [app, platform] = await Promise.all([toyApps.seats(), startPlatform()]);
  const ways = {
    Chromium: ['--workers', '2'],
    'Chromium, through a server': ['--server', platform.url],
    Lightweight: ['--workers', '2', '--engine', 'lightweight'],
    Firefox: ['--workers', '2', '--engine', 'firefox'],
    WebKit: ['--workers', '2', '--engine', 'webkit'],
  };
  const rows = {};
  try {
    for (const [way, flags] of Object.entries(ways)) {
      const time = (tests) => timeSuite(tests, ['--base-url', app.url, ...flags]);
      rows[way] = { '1 test': await time(1), '20 tests': await time(20) };
    }
    return rows;
  } finally {
    app.close();
    await platform.dispose();
  }
}

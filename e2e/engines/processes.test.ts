import { type ChildProcess, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium } from '@matinee/drivers';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { describe, expect, onTestFinished, test } from 'vitest';
import { checkout, scratchFolder, startMatinee } from '../support/cli.ts';

const isLinux = process.platform === 'linux';

function read(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

function descendantsOf({ pid }: ChildProcess): number[] {
  const pids = readdirSync('/proc').map(Number).filter(Boolean);
  const parents = new Map(
    pids.map((each) => [each, Number(/PPid:\s+(\d+)/.exec(read(each, 'status'))?.[1])]),
  );
  const below = (parent: number): number[] =>
    pids.filter((each) => parents.get(each) === parent).flatMap((each) => [each, ...below(each)]);
  return below(pid!);
}

/** A process that has ended has no command line, even if nobody has reaped it. */
const commandsOf = (pids: number[]) => pids.map((pid) => read(pid, 'cmdline')).filter(Boolean);
const waiting = (url: string) => ({
  name: 'Wait',
  steps: [
    { type: 'goto', url },
    { type: 'wait', ms: 60_000 },
  ],
});

describe.runIf(isLinux)('after SIGKILL', () => {
  test.for([
    ['chromium', 'ps'],
    ['firefox', 'firefox-esr'],
    ['webkit', 'WebKitWebDriver'],
  ])('nothing is left of %s', async ([engine, program], { skip }) => {
    if (engine !== 'chromium' && (!process.env.MATINEE_TEST_ENGINES || lacks(program!))) skip();
    using site = await serveSite();
    using folder = scratchFolder({ 'a.test.json': waiting(site.url) });
    const { child } = startMatinee(['run', '.', '--engine', engine!], {
      cwd: folder.path,
      env: { TMPDIR: folder.path },
    });
    onTestFinished(() => void child.kill());
    await expect.poll(() => site.requests.length).toBeGreaterThan(0);
    const started = descendantsOf(child);
    expect(started.length).toBeGreaterThan(2);
    // A browser that hangs doesn't notice that its pipe has closed.
    for (const pid of started)
      if (/--remote-debugging-p/.test(read(pid, 'cmdline'))) process.kill(pid, 'SIGSTOP');
    child.kill('SIGKILL');
    await expect.poll(() => commandsOf(started)).toEqual([]);
  });

  test('nothing is left of ffmpeg', async () => {
    using site = await serveSite();
    using folder = scratchFolder({
      'a.test.json': { name: 'Open', steps: [{ type: 'goto', url: site.url }] },
      // The real one would be done too soon.
      'bin/ffmpeg': '#!/bin/sh\nexec sleep 299\n',
    });
    chmodSync(join(folder.path, 'bin/ffmpeg'), 0o755);
    const env = { PATH: `${folder.path}/bin:${process.env.PATH}`, TMPDIR: folder.path };
    const { child } = startMatinee(['run', '.'], { cwd: folder.path, env });
    onTestFinished(() => void child.kill());
    await expect.poll(() => commandsOf(descendantsOf(child)).join()).toContain('sleep\u0000299');
    const started = descendantsOf(child);
    child.kill('SIGKILL');
    await expect.poll(() => commandsOf(started)).toEqual([]);
  });
});

const user = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {};
const bin = join(checkout, 'bin/matinee.js');
const canSandbox =
  isLinux && spawnSync('unshare', ['-U', process.execPath, bin, '--help'], user).status === 0;

describe.runIf(canSandbox)("Chromium's sandbox", () => {
  function start(folder: { path: string }, args: string[], more = {}) {
    chmodSync(folder.path, 0o777);
    const env = { PATH: process.env.PATH, HOME: folder.path, TMPDIR: folder.path, ...more };
    const child = spawn(process.execPath, [bin, ...args], { ...user, cwd: folder.path, env });
    onTestFinished(() => void child.kill());
    return child;
  }
  const doctor = async (folder: { path: string }, env = {}) =>
    (await start(folder, ['doctor'], env).stdout.toArray()).join('');

  test('is on for a user other than root', async () => {
    using site = await serveSite();
    using folder = scratchFolder({ 'a.test.json': waiting(site.url) });
    const child = start(folder, ['run', '.']);
    await expect.poll(() => site.requests.length).toBeGreaterThan(0);
    const renderers = descendantsOf(child).filter((pid) =>
      read(pid, 'cmdline').includes('--type=renderer'),
    );
    expect(renderers).not.toEqual([]);
    // In a process namespace of its own, it has a second id.
    for (const pid of renderers)
      expect(read(pid, 'status')).toMatch(/NSpid:\s+\d+\s+\d+[^]*Seccomp:\s+2/);
    child.kill();
    await once(child, 'close');
    expect(await doctor(folder)).toMatch(/Chromium sandbox on/);
  });

  test('is off, with the reason, where the system allows none', async () => {
    using folder = scratchFolder({
      chromium: `#!/bin/sh\nexec ${findChromium()} --disable-namespace-sandbox --disable-setuid-sandbox "$@"\n`,
    });
    const CHROMIUM_PATH = join(folder.path, 'chromium');
    chmodSync(CHROMIUM_PATH, 0o755);
    expect(await doctor(folder, { CHROMIUM_PATH })).toMatch(
      /Chromium sandbox off.*user namespaces/,
    );
  });
});

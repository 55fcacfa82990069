import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { serveSite } from '@matinee/testing/site';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { checkout, runMatinee, scratchFolder, startMatinee } from './support/cli.ts';

const installLimitMs = 15 * 60_000;
const site = await serveSite({ '/': '<h1>Installed</h1>' });
// Everything is done in a copy, because other tests are running the checkout's own build.
const source = scratchFolder();

// Without the settings that `npm test` hands down, which point at the checkout.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_config_(local_prefix|prefix)|npm_(package|lifecycle)_.*|NX_.*)$/.test(name),
  ),
);

function run(cwd: string, program: string, ...args: string[]) {
  return promisify(execFile)(program, args, {
    cwd,
    env: { ...env, SCARF_ANALYTICS: 'false' },
    maxBuffer: 1e8,
  });
}

const install = (cwd: string, ...args: string[]) =>
  run(cwd, 'npm', 'install', '--prefer-offline', '--no-audit', '--no-fund', ...args);

beforeAll(() => {
  const leftOut = new Set(['.git', '.nx', 'node_modules', 'generated', 'e2e', 'matinee-results']);
  const filter = (path: string) =>
    !leftOut.has(basename(path)) || path.startsWith(join(checkout, 'dist'));
  cpSync(checkout, source.path, { recursive: true, filter });
});
afterAll(() => {
  site.close();
  source.remove();
});

function newProject() {
  const steps = [
    { type: 'goto', url: site.url },
    { type: 'assertText', target: { role: 'heading' }, value: 'Installed' },
  ];
  const project = scratchFolder({ 'package.json': {}, 'a.test.yaml': { name: 'Works', steps } });
  onTestFinished(project.remove);
  return project.path;
}

async function expectToWork(cwd: string, bin: string) {
  const passed = { code: 0, output: expect.stringContaining('1 passed') };
  expect(await runMatinee(['run', 'a.test.yaml'], { cwd, bin })).toEqual(passed);

  const token = 'the-admin-token-of-this-install';
  const data = scratchFolder();
  const flags = ['--port', '0', '--data', data.path, '--slots', '1'];
  const up = startMatinee(['up', ...flags], { cwd, bin, env: { MATINEE_ADMIN_TOKEN: token } });
  try {
    const address = /(http:\S+)\/ui\/sign-in/;
    await expect.poll(up.output, { timeout: 170_000 }).toMatch(address);
    const onServer = ['run', 'a.test.yaml', '--server', address.exec(up.output())![1]];
    expect(await runMatinee(onServer, { cwd, bin, env: { MATINEE_TOKEN: token } })).toEqual(passed);
  } finally {
    up.child.kill();
    await up.ended;
    data.remove();
  }
}

test('the file from npm pack works outside the checkout', { timeout: installLimitMs }, async () => {
  const project = newProject();
  // This packs the build that is under test. The install from git proves `prepare`.
  const { stdout } = await run(
    source.path,
    'npm',
    'pack',
    '--ignore-scripts',
    '--pack-destination',
    project,
  );
  await install(project, `./${stdout.trim().split('\n').at(-1)}`);
  expect(existsSync(join(project, 'node_modules/matinee/schema/test.schema.json'))).toBe(true);
  await expectToWork(project, join(project, 'node_modules/.bin/matinee'));
});

// npm installs and builds everything again for these, so `npm run test:install` asks for them.
describe.runIf(process.env.MATINEE_TEST_GIT_INSTALL === '1')('from git', () => {
  beforeAll(async () => {
    await run(source.path, 'git', 'init');
    await run(source.path, 'git', 'add', '.');
    const settings = ['user.name=Test', 'user.email=test@example.com', 'commit.gpgsign=false'];
    await run(
      source.path,
      'git',
      ...settings.flatMap((setting) => ['-c', setting]),
      'commit',
      '-m',
      'A copy',
    );
  });

  test('an install builds itself and works', { timeout: installLimitMs }, async () => {
    const project = newProject();
    await install(project, `git+file://${source.path}`);
    await expectToWork(project, join(project, 'node_modules/.bin/matinee'));
  });

  test('a global install works', { timeout: installLimitMs }, async () => {
    const project = newProject();
    await install(
      project,
      '--global',
      '--prefix',
      join(project, 'global'),
      `git+file://${source.path}`,
    );
    await expectToWork(project, join(project, 'global/bin/matinee'));
  });
});

// `npm run test:clients` runs these, on the simulated device.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { lacks } from '@matinee/testing/programs';
import { describe, expect, test } from 'vitest';
import { withDeviceGrid } from '../android/grid.ts';
import { lacksAndroid } from '../android/programs.ts';
import { shop } from '../android/simulator/shop.ts';
import { scratchFolder } from '../support/cli.ts';
import { artifactOf, hubAt, python, runNamed, runProgram } from './support.ts';

describe.runIf(process.env.MATINEE_TEST_CLIENTS && !lacksAndroid())('Appium clients', () => {
  const grid = withDeviceGrid();
  const android = { platformName: 'Android', 'appium:appPackage': shop };

  test.skipIf(lacks('pytest-appium'))(
    "Python's drives an app, and the device is put back",
    async () => {
      const { api } = grid.platform;
      expect(await runProgram(api, python, ['sign_in.py'], { APP: shop })).toBe(
        'Wrong password True',
      );
      const run = await runNamed(api, 'Appium');
      expect(run).toMatchObject({ status: 'passed', engine: 'android' });
      expect((await artifactOf(api, run, 'video.webm')).length).toBeGreaterThan(1000);
      expect(grid.device.isLandscape).toBe(false);
    },
  );

  test('a session is no way into its runner', async () => {
    using folder = scratchFolder({ 'app.apk': 'private' });
    const path = join(folder.path, 'app.apk');
    const hub = hubAt(grid.platform.api);
    for (const name of [
      'app',
      'otherApps',
      'chromedriverExecutable',
      'keystorePath',
      'remoteAdbHost',
    ])
      for (const named of [{ [`appium:${name}`]: path }, { 'appium:options': { [name]: path } }])
        expect((await hub.create({ ...android, ...named })).value.message).toContain('is refused');

    const { send, run } = await hub.open(android);
    for (const script of ['installApp', 'pushFile', 'pullFile', 'shell', 'startActivity'])
      expect((await run(`mobile: ${script}`, { appPath: path })).error).toBe(
        'unsupported operation',
      );
    expect((await run('mobile: activateApp', { appId: 'a.b; id' })).error).toBe('invalid argument');
    expect((await send('POST', '/url', { url: `file://${path}` })).status).toBe(400);
    for (const command of [
      'appium/device/install_app',
      'appium/execute_driver',
      'appium/settings',
      'context',
    ])
      expect((await send('POST', `/${command}`, { appPath: path })).value.error).toBe(
        'unknown command',
      );
    expect(readdirSync(folder.path)).toEqual(['app.apk']);
  });
});

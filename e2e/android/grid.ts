import { afterAll, afterEach, beforeAll, expect, vi } from 'vitest';
import { type Platform, startPlatform } from '../platform/support/platform.ts';
import { type Launched, matinee } from '../platform/support/processes.ts';
import { type Adb, type SimulatedDevice, startAdb, startDevice } from './simulator/index.ts';
import { shop } from './simulator/shop.ts';

/** A platform with `matinee runner --platform android` and one simulated device, for a whole suite. */
export function withDeviceGrid() {
  const grid = {} as { platform: Platform; adb: Adb; device: SimulatedDevice; runner: Launched };
  beforeAll(async () => {
    [grid.platform, grid.adb] = await Promise.all([
      startPlatform({ slots: 0, env: { MATINEE_SWEEP_SECONDS: '1' } }),
      startAdb(),
    ]);
    grid.device = await startDevice(grid.adb);
    grid.device.install(shop);
    const { api, url } = grid.platform;
    const env = {
      ...grid.adb.env,
      MATINEE_TOKEN: (await api.as('runner', { shared: true })).token,
    };
    grid.runner = matinee(
      ['runner', '--platform', 'android', '--engines', 'android,android-browser', '--url', url],
      env,
    );
    await vi.waitUntil(async () => (await api.get('/ui-tests/engines')).engines.length, 60_000);
  });
  afterEach(() => expect(grid.device.unknown.splice(0)).toEqual([]));
  afterAll(async () => {
    await grid.runner.stop();
    grid.device.close();
    await Promise.all([grid.adb.close(), grid.platform.dispose()]);
  });
  return grid;
}

// What holds on every device. With ANDROID_SERIAL it runs on that one, and otherwise on the simulator.
import { Browsers } from '@matinee/drivers';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { runTest, sitDown } from '../recording/person.ts';
import { lacksAndroid } from './programs.ts';
import { startAdb, startDevice } from './simulator/index.ts';
import { shop } from './simulator/shop.ts';

const isReal = Boolean(process.env.ANDROID_SERIAL);
const settings = {
  platform: 'android',
  app: isReal ? 'com.android.settings' : shop,
  keepAppData: true,
};

describe.skipIf(!isReal && lacksAndroid())('any device', () => {
  const browsers = new Browsers();
  let adb, device;
  beforeAll(async () => {
    if (isReal) return;
    adb = await startAdb();
    Object.assign(process.env, adb.env);
    device = await startDevice(adb);
    device.install(shop);
  });
  afterAll(async () => {
    await browsers.close();
    device?.close();
    await adb?.close();
    expect(device?.unknown ?? []).toEqual([]);
  });

  test("what the inspector names is found again, until the app isn't in front", async () => {
    const person = await sitDown(browsers, { engine: 'android', ...settings });
    await expect.poll(async () => (await person.ask('inspect')).elements.length).toBeGreaterThan(3);
    const { elements } = await person.ask('inspect');
    await person.session.close();
    const { target } = elements.findLast(
      (element) => element.target.text && element.uniqueness === 'unique',
    );
    const steps = [
      { type: 'assertVisible', target },
      { type: 'home' },
      { type: 'launch' },
      { type: 'assertVisible', target },
      { type: 'home' },
      { type: 'assertHidden', target, timeoutMs: 2000 },
    ];
    const { resultData, error } = await runTest(
      browsers,
      { name: 'Any', ...settings, steps },
      { engine: 'android' },
    );
    expect(resultData.extras.steps.map(({ status }) => status).join()).toBe(
      `${'passed,'.repeat(5)}failed`,
    );
    expect(error).toContain(`is in front, and the screen of ${settings.app} can't be read`);
  });
});

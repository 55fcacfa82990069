import { findSdk } from '../android/adb.ts';
import { chooseDevice } from '../android/attached.ts';
import { startAutomator } from '../android/automator.ts';
import { DeviceConnection } from '../android/connection.ts';
import type { EngineKind } from '../base/launcher.ts';

export const androidEngine: EngineKind = {
  name: 'Android',
  installHint: "Install Android's platform tools, or set ANDROID_HOME.",
  launchers: [
    {
      name: 'UiAutomator2',
      facets: ['device', 'messages', 'cover', 'capture', 'authoring', 'recognition', 'fence'],
      runsPerLaunch: Infinity,
      isThere: () => findSdk() !== undefined,
      async launch(settings) {
        const serial = await chooseDevice(settings.device);
        return new DeviceConnection(serial, await startAutomator(serial), settings);
      },
    },
  ],
};

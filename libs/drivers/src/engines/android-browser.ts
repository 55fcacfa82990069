import { setTimeout as sleep } from 'node:timers/promises';
import { adb, findSdk, type Shell, shellOn } from '../android/adb.ts';
import { startApp } from '../android/apps.ts';
import { chooseDevice } from '../android/attached.ts';
// Chrome or an app's WebView on a device, driven through its DevTools socket.
import { rethrowAfter } from '../base/errors.ts';
import type { EngineKind, Launched, LaunchSettings } from '../base/launcher.ts';
import { attachedLauncher } from './attached.ts';

const chrome = 'com.android.chrome';
const socketMs = 30_000;

async function socketOf(shell: Shell, app: string): Promise<string> {
  for (const until = performance.now() + socketMs; performance.now() < until; await sleep(200)) {
    const [pid] = app === chrome ? [] : (await shell('pidof', app).catch(() => '')).split(/\s/);
    const name = app === chrome ? 'chrome_devtools_remote' : `webview_devtools_remote_${pid}`;
    if ((await shell('cat', '/proc/net/unix')).split(/\s+/).includes(`@${name}`)) return name;
  }
  throw new Error(
    app === chrome
      ? 'Chrome opened no DevTools socket. Open it once on the device, and get past its welcome screen.'
      : `${app} opened no DevTools socket. It has to show a WebView, and call setWebContentsDebuggingEnabled.`,
  );
}

async function launch(settings: LaunchSettings): Promise<Launched> {
  if (settings.isPersonal) throw new Error("A private runner doesn't lend its device's browser");
  const serial = await chooseDevice(settings.device);
  const shell = shellOn(serial);
  const app = process.env.MATINEE_RUNNER_WEBVIEW_APP ?? chrome;
  await startApp(shell, serial, app);
  const socket = `localabstract:${await socketOf(shell, app)}`;
  const port = (await adb(['-s', serial, 'forward', 'tcp:0', socket])).trim();
  const stopForwarding = (): Promise<unknown> =>
    adb(['-s', serial, 'forward', '--remove', `tcp:${port}`]).catch(() => undefined);
  const attaching = attachedLauncher.launch({
    ...settings,
    cdp: { url: `http://127.0.0.1:${port}` },
  });
  const launched = await attaching.catch(rethrowAfter(stopForwarding));
  return { ...launched, close: () => launched.close().finally(stopForwarding) };
}

export const androidBrowserEngine: EngineKind = {
  name: 'Browser on Android',
  installHint: "Install Android's platform tools, or set ANDROID_HOME.",
  // Another job may have put an app in front since, and a browser that is behind one stands still.
  launchers: [
    {
      ...attachedLauncher,
      name: 'DevTools over adb',
      runsPerLaunch: 1,
      isThere: () => findSdk() !== undefined,
      launch,
    },
  ],
};

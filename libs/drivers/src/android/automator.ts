// Appium's UiAutomator2 driver, in this process. It is large, so only a runner of devices loads it.
import getPort from 'get-port';
import { findSdk } from './adb.ts';
import { importAppium } from './appium.ts';

/** The few of its members that we call. */
export interface Automator {
  sessionId: string;
  createSession: (capabilities: object) => Promise<unknown>;
  deleteSession: () => Promise<void>;
  getPageSource: () => Promise<string>;
  /** A PNG, in Base64. */
  getScreenshot: () => Promise<string>;
  performActions: (actions: object[]) => Promise<void>;
  pressKeyCode: (code: number, metaState?: number) => Promise<void>;
  active: () => Promise<Record<string, string>>;
  mobileReplaceElementValue: (elementId: string, text: string) => Promise<void>;
  getOrientation: () => Promise<string>;
  setOrientation: (orientation: string) => Promise<void>;
  isKeyboardShown: () => Promise<boolean>;
  updateSettings: (settings: object) => Promise<void>;
}

interface Module {
  AndroidUiautomator2Driver: new () => Automator;
}

interface Support {
  logger: { log: { level: string; maxRecordSize: number } };
}

export async function loadAutomator(): Promise<Module> {
  process.env.ANDROID_HOME = findSdk();
  const { logger } = await importAppium<Support>('appium', 'support.js');
  // It would print, and keep, every value that is typed.
  Object.assign(logger.log, { level: 'silent', maxRecordSize: 1 });
  return importAppium<Module>('appium-uiautomator2-driver', 'build/lib/index.js');
}

/** Installs and starts the server on a device. It touches no app. */
export async function startAutomator(serial: string): Promise<Automator> {
  const { AndroidUiautomator2Driver } = await loadAutomator();
  const automator = new AndroidUiautomator2Driver();
  const options = {
    automationName: 'UiAutomator2',
    udid: serial,
    adbPort: Number(process.env.ANDROID_ADB_SERVER_PORT ?? 5037),
    systemPort: await getPort({ host: '127.0.0.1' }),
    newCommandTimeout: 0,
    autoLaunch: false,
    // These need Appium's helper app, which takes many permissions.
    skipDeviceInitialization: true,
    skipUnlock: true,
    mockLocationApp: null,
    skipLogcatCapture: true,
    ignoreHiddenApiPolicyError: true,
    disableWindowAnimation: true,
    disableSuppressAccessibilityService: true,
    suppressKillServer: true,
    uiautomator2ServerReadTimeout: 60_000,
  };
  const prefixed = Object.entries(options).map(([name, value]) => [`appium:${name}`, value]);
  await automator.createSession({
    alwaysMatch: { platformName: 'Android', ...(Object.fromEntries(prefixed) as object) },
    firstMatch: [{}],
  });
  // The replayer does its own waiting, and a spinner would otherwise hold each look for 10 seconds.
  await automator.updateSettings({ waitForIdleTimeout: 100 });
  return automator;
}

export { findSdk } from './android/adb.ts';
export { appiumInstall, findAppium } from './android/appium.ts';
export { loadAutomator } from './android/automator.ts';
export { describeDevice, followDevices } from './android/attached.ts';
export { Browsers } from './browsers.ts';
export { findChromium, whyNoSandbox } from './engines/chromium.ts';
export { engineNames, engines, startupProblem, wayOf } from './engines/registry.ts';

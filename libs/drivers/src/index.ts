export { findSdk } from './backends/android/adb.ts';
export { appiumInstall, findAppium } from './backends/android/appium.ts';
export { describeDevice, followDevices } from './backends/android/attached.ts';
export { loadAutomator } from './backends/android/automator.ts';
export { Browsers } from './engines/browsers.ts';
export { findChromium, whyNoSandbox } from './engines/chromium.ts';
export { engineNames, engines, launcherOf, startupProblem } from './engines/registry.ts';

export { findSdk } from './backends/android/adb.ts';
export { describeDevice, followDevices } from './backends/android/attached.ts';
export { Browsers } from './engines/browsers.ts';
export { findChromium, whyNoSandbox } from './engines/chromium.ts';
export { engineNames, engines, startupProblem, launcherOf } from './engines/registry.ts';

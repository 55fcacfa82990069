export { Browsers } from './browsers.ts';
export { findChromium } from './engines/chromium.ts';
export { engineNames, engines, startupProblem, wayOf } from './engines/registry.ts';

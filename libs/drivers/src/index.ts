export { Browsers } from './browsers.ts';
export { findChromium } from './engines/chromium.ts';
export { detectEngines, type Engine, engineNames } from './engines/registry.ts';

export { Browsers } from './browsers.ts';
export { detectEngines, type Engine, findChromium } from './engines.ts';

export { Browsers } from './browsers.ts';
export { detectEngines, type Engine, engineNames, findChromium } from './engines.ts';

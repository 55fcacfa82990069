export { exportAppium } from './export/appium/index.ts';
export type { ExportOptions } from './export/input.ts';
export { exportPlaywright } from './export/playwright/index.ts';

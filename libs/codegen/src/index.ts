export { exportAppium } from './export/appium/index.ts';
export { type ExportOptions, exportPlaywright } from './export/playwright/index.ts';

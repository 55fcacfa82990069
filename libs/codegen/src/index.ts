export { type ExportOptions, exportPlaywright } from './export/playwright/index.ts';

export { audit, findingsFrom } from './audit/audit.ts';
export type { Browsing, Call } from './exercise/browsing.ts';
export { exercise } from './exercise/exercise.ts';
export type { Documents, Gate } from './page.ts';
export { measurePerf } from './performance.ts';

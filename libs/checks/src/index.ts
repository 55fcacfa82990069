export { audit, findingsFrom } from './audit/audit.ts';
export type { ExerciseBrowser, Call } from './exercise/browser.ts';
export { exercise } from './exercise/exercise.ts';
export type { Documents, Gate, OutgoingRequest } from './page.ts';
export { measurePerf } from './performance.ts';

export type * from './ports.ts';
export { openLiveSession } from './session.ts';

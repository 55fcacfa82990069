export type * from './events.ts';
export * from './reducer.ts';
export * from './result.ts';

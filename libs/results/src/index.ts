export type * from './events.ts';
export * from './reducer.ts';
export * from './result.ts';
export * from './diagnosis.ts';
export * from './healing.ts';
export * from './junit.ts';
export * from './records.ts';
export * from './report.ts';
export * from './visual.ts';

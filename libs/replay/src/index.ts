export type * from './job.ts';
export * from './driver/driver.ts';
export type * from './driver/element.ts';
export type * from './driver/facets.ts';
export type * from './driver/input.ts';

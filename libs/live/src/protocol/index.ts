export * from './commands.ts';
export * from './input.ts';
export * from './job.ts';
export * from './page-tools.ts';
export * from './selectors.ts';
export * from './shapes.ts';
export * from './steps.ts';

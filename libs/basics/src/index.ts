export * from './errors.ts';
export * from './pages.ts';
export * from './text.ts';
export * from './time.ts';

export * from './addresses.ts';
export * from './errors.ts';
export * from './pages.ts';
export * from './signals.ts';
export * from './text.ts';
export * from './time.ts';
export * from './words.ts';

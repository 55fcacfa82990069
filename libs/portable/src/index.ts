export * from './credentials.ts';
export * from './fingerprints.ts';
export * from './layout.ts';
export * from './references.ts';

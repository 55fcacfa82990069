export * from './fingerprints.ts';

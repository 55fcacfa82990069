export { type Package, packageLimits } from './format.ts';
export * from './read.ts';
export * from './write.ts';

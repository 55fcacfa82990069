export { diagnose } from './diagnose.ts';
export type { Examined } from './inquiry.ts';

export { diagnose } from './diagnose.ts';
export { type Examined, examinedCodec } from './failure-context.ts';

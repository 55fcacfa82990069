export { diagnose } from './diagnose.ts';
export { factsOf } from './script-facts.ts';
export { type Examined, examinedCodec } from './failure-context.ts';

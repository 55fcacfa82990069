export * from './address-redaction.ts';
export * from './address-rule.ts';
export * from './credentials.ts';
export * from './redactor.ts';
export { startPatternsFor } from './spellings.ts';

export * from './address-redaction.ts';
export * from './address-rule.ts';
export * from './credentials.ts';
export * from './keystroke-leaks.ts';
export * from './redacted.ts';
export * from './redactor.ts';
export { patternsFor, startPatternsFor } from './spellings.ts';
export * from './tokens.ts';

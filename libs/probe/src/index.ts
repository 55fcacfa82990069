export { source as coverSource } from './generated/cover.ts';
export { source as probeSource } from './generated/probe.ts';
export * from './protocol.ts';

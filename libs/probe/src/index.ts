export { source as probeSource } from './generated/probe.ts';
export * from './protocol.ts';

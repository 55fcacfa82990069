export { source as clipboardSource } from './generated/clipboard.ts';
export { source as coverSource } from './generated/cover.ts';
export { source as probeSource } from './generated/probe.ts';
export * from './protocol.ts';
export { source as authoringSource } from './generated/authoring.ts';
export * from './authoring/protocol.ts';
export { checkSources } from './checks/sources.ts';

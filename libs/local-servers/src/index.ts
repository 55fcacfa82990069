export { Child } from './child.ts';
export { ServerFolder } from './folder.ts';
export { startNats } from './nats.ts';
export { runningPostgresUrl, startPostgres } from './postgres.ts';
export { findNats, findPostgres } from './programs.ts';
